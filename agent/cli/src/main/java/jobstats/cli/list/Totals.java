package jobstats.cli.list;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import jobstats.cli.list.Cell.Unit;
import jobstats.insight.usage.Efficiency;
import jobstats.insight.usage.Figures;
import jobstats.insight.usage.Share;

/**
 * The sums of some jobs. An efficiency is all that was used of all that was held, so large jobs
 * weigh more.
 */
final class Totals {
  private final String label;
  private long jobs;
  private double coreHours;
  private double gpuHours;
  private final Sum wastedCoreHours = new Sum();
  private final Sum wastedGpuHours = new Sum();
  private final Sum kwh = new Sum();
  private final Sum grams = new Sum();
  private final Ratio cpu = new Ratio();
  private final Ratio memory = new Ratio();
  private final Ratio gpu = new Ratio();
  private final Ratio gpuMemory = new Ratio();

  private static final class Ratio {
    private double used;
    private double available;

    void add(Optional<Share> share, double weight) {
      if (share.isPresent()) {
        used += share.get().used() * weight;
        available += share.get().available() * weight;
      }
    }

    Cell cell() {
      return available > 0 ? Cell.of(100 * used / available, Unit.PERCENT) : Cell.UNKNOWN;
    }
  }

  Totals(String label) {
    this.label = label;
  }

  /** The first column, which holds each line's label, is called {@code key}. */
  static List<Column<Totals>> columns(String key, String heading) {
    return List.of(
        new Column<>(key, heading, t -> Cell.of(t.label)),
        new Column<>("jobs", "Jobs", t -> Cell.of((double) t.jobs, Unit.COUNT)),
        new Column<>("measured_jobs", "Measured", t -> Cell.of((double) t.measured(), Unit.COUNT)),
        new Column<>("cpu_efficiency", "CPU", t -> t.cpu.cell()),
        new Column<>("memory_efficiency", "Mem", t -> t.memory.cell()),
        new Column<>("gpu_efficiency", "GPU", t -> t.gpu.cell()),
        new Column<>("gpu_memory_efficiency", "GPUMem", t -> t.gpuMemory.cell()),
        new Column<>("core_hours", "Core-h", t -> Cell.of(t.coreHours, Unit.HOURS)),
        new Column<>(
            "wasted_core_hours", "Wasted", t -> Cell.of(t.wastedCoreHours.total(), Unit.HOURS)),
        new Column<>("gpu_hours", "GPU-h", t -> Cell.of(t.gpuHours, Unit.HOURS)),
        new Column<>(
            "wasted_gpu_hours",
            "Wasted",
            t ->
                t.gpuHours == 0
                    ? Cell.of(0, Unit.HOURS)
                    : Cell.of(t.wastedGpuHours.total(), Unit.HOURS)),
        new Column<>("energy_kwh", "kWh", t -> Cell.of(t.kwh.total(), Unit.KILOWATT_HOURS)),
        new Column<>("emissions_g", "gCO2e", t -> Cell.of(t.grams.total(), Unit.GRAMS)),
        new Column<>("energy_jobs", "", t -> Cell.of((double) t.kwh.terms(), Unit.COUNT)),
        new Column<>("emissions_jobs", "", t -> Cell.of((double) t.grams.terms(), Unit.COUNT)));
  }

  void add(Listed listed) {
    Efficiency use = listed.efficiency();
    double seconds = (double) listed.job().seconds();
    jobs++;
    coreHours += use.coreHours();
    gpuHours += use.gpuHours();
    wastedCoreHours.add(use.wastedCoreHours());
    // The zeros of jobs without GPUs would make an unknown sum look known.
    if (use.gpuHours() > 0) {
      wastedGpuHours.add(use.wastedGpuHours());
    }
    kwh.add(listed.kwh());
    grams.add(listed.grams());
    cpu.add(use.cpu(), 1);
    memory.add(use.memory(), seconds);
    gpu.add(use.gpu(), seconds);
    gpuMemory.add(use.gpuMemory(), seconds);
  }

  /** A sentence for each sum that lacks some jobs, and so might mislead. */
  List<String> gaps() {
    List<String> gaps = new ArrayList<>();
    if (measured() < jobs) {
      gaps.add(gap("efficiency and waste", measured()));
    }
    if (kwh.terms() > 0 && kwh.terms() < jobs) {
      gaps.add(gap("energy", kwh.terms()));
    }
    if (grams.terms() > 0 && grams.terms() < jobs) {
      gaps.add(gap("carbon", grams.terms()));
    }
    return gaps;
  }

  private String gap(String what, long known) {
    return "the total of "
        + what
        + " covers "
        + known
        + " of "
        + Figures.count(jobs, "job")
        + "; the rest is unknown.";
  }

  long jobs() {
    return jobs;
  }

  /** The jobs whose CPU use is known. */
  long measured() {
    return wastedCoreHours.terms();
  }

  /** Each total by its column's name. */
  Map<String, Cell> cells() {
    return columns("", "").stream()
        .collect(Collectors.toMap(Column::name, column -> column.cell().apply(this)));
  }
}
