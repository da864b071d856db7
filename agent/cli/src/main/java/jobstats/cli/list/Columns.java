package jobstats.cli.list;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jobstats.core.text.FigureUnit;
import jobstats.core.text.Figures;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Consumption;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.Evidence;
import jobstats.insight.assessment.SummaryLookup;
import jobstats.insight.assessment.UsageTotals;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;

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
          new Column<>("core_hours", "Core-h", h -> Cell.of(h.cores().held(), FigureUnit.HOURS)),
          new Column<>(
              "wasted_core_hours", "Wasted", h -> Cell.of(h.cores().wasted(), FigureUnit.HOURS)),
          Column.ofJson("seen_core_hours", h -> Cell.of(h.cores().seen(), FigureUnit.HOURS)),
          new Column<>("gpu_hours", "GPU-h", h -> Cell.of(h.gpus().held(), FigureUnit.HOURS)),
          new Column<>(
              "wasted_gpu_hours", "Wasted", h -> Cell.of(h.gpus().wasted(), FigureUnit.HOURS)),
          Column.ofJson("card_hours", h -> Cell.of(h.cardHours(), FigureUnit.HOURS)));

  private static final List<Column<EnergyBill>> ENERGY =
      List.of(
          new Column<>("energy_kwh", "kWh", b -> Cell.of(b.kwh(), FigureUnit.KILOWATT_HOURS, b)),
          new Column<>("emissions_g", "gCO2e", b -> Cell.of(b.grams(), FigureUnit.GRAMS, b)));

  private Columns() {}

  static List<Column<Assessment>> ofJobs() {
    List<Column<Assessment>> all =
        new ArrayList<>(
            List.of(
                Column.ofText("job_id", "JobID", j -> j.job().label()),
                new Column<>("raw_id", "", j -> count(j.job().rawId())),
                Column.ofText("cluster", "", j -> j.job().cluster()),
                Column.ofText("user", "User", j -> j.details().user()),
                Column.ofText("account", "", j -> j.details().account()),
                Column.ofText("partition", "", j -> j.details().partition()),
                Column.ofText("state", "State", j -> j.attempt().state().name()),
                new Column<>("start", "", j -> time(j.job().start())),
                new Column<>(
                    "end", "", j -> j.job().running() ? Cell.UNKNOWN : time(j.job().end())),
                new Column<>(
                    "elapsed_seconds",
                    "Elapsed",
                    j -> Cell.of((double) j.job().runSeconds(), FigureUnit.SECONDS)),
                new Column<>("nodes", "", j -> count(j.job().allocation().nodes())),
                new Column<>("cores", "", j -> count(j.job().allocation().cpus())),
                new Column<>(
                    "memory_bytes", "", j -> Cell.of(j.attempt().memory(), FigureUnit.COUNT)),
                new Column<>("gpus", "", j -> count(j.job().allocation().gpus())),
                new Column<>("time_efficiency", "Time", j -> Cell.of(j.time()))));
    EFFICIENCY.forEach(column -> all.add(column.of(Assessment::efficiency)));
    HOURS.forEach(column -> all.add(column.of(Assessment::hours)));
    ENERGY.forEach(column -> all.add(column.of(Assessment::bill)));
    all.add(Column.ofText("energy_basis", "", j -> basis(j.bill())));
    all.add(Column.ofText("source", "Source", Columns::source));
    all.add(Column.ofText("name", "Name", j -> j.details().name()));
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
        Column.ofText(
            key, Character.toUpperCase(key.charAt(0)) + key.substring(1), Map.Entry::getKey));
    ofTotals().forEach(column -> all.add(column.of(Map.Entry::getValue)));
    return all;
  }

  private static Cell count(long count) {
    return Cell.of((double) count, FigureUnit.COUNT);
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
        : job.lacksSummaryAs(SummaryLookup.Cause.CORRUPT) ? "corrupt" : job.evidence().key();
  }

  private static Cell time(long seconds) {
    return Cell.of(Figures.instant(seconds));
  }
}
