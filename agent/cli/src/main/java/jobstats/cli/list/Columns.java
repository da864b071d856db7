package jobstats.cli.list;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jobstats.cli.list.Cell.Unit;
import jobstats.core.text.Figures;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Consumption;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.Evidence;
import jobstats.insight.assessment.Finding;
import jobstats.insight.assessment.UsageTotals;

/** The columns of a list of jobs, and of a list of totals. */
final class Columns {
  private static final List<Column<Efficiency>> EFFICIENCY =
      List.of(
          new Column<>("cpu_efficiency", "CPU", e -> Cell.of(e.cpu())),
          new Column<>("memory_efficiency", "Mem", e -> Cell.of(e.memory())),
          new Column<>("gpu_efficiency", "GPU", e -> Cell.of(e.gpu())),
          new Column<>("gpu_memory_efficiency", "GPUMem", e -> Cell.of(e.gpuMemory())));

  private static final List<Column<Consumption>> HOURS =
      List.of(
          new Column<>("core_hours", "Core-h", h -> Cell.of(h.cores().held(), Unit.HOURS)),
          new Column<>("wasted_core_hours", "Wasted", h -> Cell.of(h.cores().wasted(), Unit.HOURS)),
          new Column<>("seen_core_hours", "", false, h -> Cell.of(h.cores().seen(), Unit.HOURS)),
          new Column<>("gpu_hours", "GPU-h", h -> Cell.of(h.gpus().held(), Unit.HOURS)),
          new Column<>("wasted_gpu_hours", "Wasted", h -> Cell.of(h.gpus().wasted(), Unit.HOURS)),
          new Column<>("card_hours", "", false, h -> Cell.of(h.cardHours(), Unit.HOURS)));

  private static final List<Column<EnergyBill>> ENERGY =
      List.of(
          new Column<>("energy_kwh", "kWh", b -> Cell.of(b.kwh(), Unit.KILOWATT_HOURS, b)),
          new Column<>("emissions_g", "gCO2e", b -> Cell.of(b.grams(), Unit.GRAMS, b)));

  private Columns() {}

  static List<Column<Assessment>> ofJobs() {
    List<Column<Assessment>> all =
        new ArrayList<>(
            List.of(
                new Column<>("job_id", "JobID", j -> Cell.of(j.job().label())),
                new Column<>("raw_id", "", j -> count(j.job().rawId())),
                new Column<>("cluster", "", j -> Cell.of(j.job().cluster())),
                new Column<>("user", "User", j -> Cell.of(j.details().user())),
                new Column<>("account", "", j -> Cell.of(j.details().account())),
                new Column<>("partition", "", j -> Cell.of(j.details().partition())),
                new Column<>("state", "State", j -> Cell.of(j.attempt().state().name())),
                new Column<>("start", "", j -> time(j.job().start())),
                new Column<>(
                    "end", "", j -> j.job().running() ? Cell.UNKNOWN : time(j.job().end())),
                new Column<>(
                    "elapsed_seconds",
                    "Elapsed",
                    j -> Cell.of((double) j.job().runSeconds(), Unit.SECONDS)),
                new Column<>("nodes", "", j -> count(j.job().allocation().nodes())),
                new Column<>("cores", "", j -> count(j.job().allocation().cpus())),
                new Column<>("memory_bytes", "", j -> Cell.of(j.attempt().memory(), Unit.COUNT)),
                new Column<>("gpus", "", j -> count(j.job().allocation().gpus())),
                new Column<>("time_efficiency", "Time", j -> Cell.of(j.time()))));
    EFFICIENCY.forEach(column -> all.add(column.of(Assessment::efficiency)));
    HOURS.forEach(column -> all.add(column.of(Assessment::hours)));
    ENERGY.forEach(column -> all.add(column.of(Assessment::bill)));
    all.add(new Column<>("energy_basis", "", j -> Cell.of(basis(j.bill()))));
    all.add(new Column<>("source", "Source", j -> Cell.of(source(j))));
    all.add(new Column<>("name", "Name", j -> Cell.of(j.details().name())));
    return all;
  }

  static List<Column<UsageTotals>> ofTotals() {
    List<Column<UsageTotals>> all = new ArrayList<>();
    all.add(new Column<>("jobs", "Jobs", t -> count(t.jobs())));
    all.add(new Column<>("measured_jobs", "Measured", t -> count(t.measured())));
    EFFICIENCY.forEach(column -> all.add(column.of(UsageTotals::efficiency)));
    HOURS.forEach(column -> all.add(column.of(UsageTotals::hours)));
    ENERGY.forEach(column -> all.add(column.of(t -> t.energy().bill())));
    all.add(new Column<>("energy_jobs", "", t -> count(t.energy().withEnergy())));
    all.add(new Column<>("emissions_jobs", "", t -> count(t.energy().withCarbon())));
    return all;
  }

  /** The cells of some totals, by column. */
  static Map<String, Cell> cells(UsageTotals totals) {
    return ofTotals().stream()
        .collect(Collectors.toMap(Column::name, column -> column.cell().apply(totals)));
  }

  /** Totals under their labels, whose column is called {@code key}. */
  static List<Column<Map.Entry<String, UsageTotals>>> ofGroups(String key) {
    List<Column<Map.Entry<String, UsageTotals>>> all = new ArrayList<>();
    all.add(
        new Column<>(
            key,
            Character.toUpperCase(key.charAt(0)) + key.substring(1),
            group -> Cell.of(group.getKey())));
    ofTotals().forEach(column -> all.add(column.of(Map.Entry::getValue)));
    return all;
  }

  private static Cell count(long count) {
    return Cell.of((double) count, Unit.COUNT);
  }

  private static String basis(EnergyBill bill) {
    String basis = bill.basis().words();
    for (String part : bill.missing()) {
      basis += " without " + part;
    }
    return bill.kwh().isEmpty() ? "unknown" : basis;
  }

  private static String source(Assessment job) {
    return job.evidence() == Evidence.COMPLETE
        ? "summary"
        : job.lacksSummaryAs(Finding.Cause.CORRUPT) ? "corrupt" : job.evidence().key();
  }

  private static Cell time(long seconds) {
    return Cell.of(Figures.instant(seconds));
  }
}
