package jobstats.cli.footprint;

import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jobstats.insight.footprint.ClusterFootprint;
import jobstats.insight.footprint.Group;
import jobstats.insight.table.CsvCell;
import jobstats.insight.usage.Figures;

/** Prints the footprint of real jobs: each group, the idle capacity, and their total. */
final class ClusterOutput {
  private static final List<Group.Measure> TOTALLED =
      List.of(
          Group.Measure.STARTS,
          Group.Measure.GPU_HOURS,
          Group.Measure.ENERGY_KWH,
          Group.Measure.USAGE_KG,
          Group.Measure.FABRICATION_KG);

  private final ClusterFootprint history;
  private final String by;
  private final PrintStream out;

  ClusterOutput(ClusterFootprint history, String by, PrintStream out) {
    this.history = history;
    this.by = by;
    this.out = out;
  }

  void table() {
    Group total = history.total();
    Group idle = history.idle();
    double[] free = idle.hourly(Group.Measure.GPU_HOURS);
    double[] busy = total.hourly(Group.Measure.GPU_HOURS);
    Arrays.setAll(busy, hour -> Math.max(0, busy[hour] - free[hour]));
    out.println(
        Figures.count(busy.length, "hour")
            + " from "
            + history.firstHour()
            + ": "
            + Figures.count(history.jobs(), "GPU job")
            + ", "
            + Figures.count(history.fleet().gpus(), "GPU")
            + " in "
            + Figures.count(history.fleet().nodes(), "node")
            + "\n");
    List<List<String>> rows =
        new ArrayList<>(
            List.of(
                List.of(
                    "By " + by,
                    "Starts",
                    "GPU-hours",
                    "kWh",
                    "Usage kg",
                    "Fabrication kg",
                    "Share")));
    history.groups().forEach(group -> rows.add(row(group.name(), group, total)));
    rows.add(row("(idle)", idle, total));
    rows.add(row("Total", total, total));
    out.println(Text.table(rows));
    out.print(Text.chart("GPUs in use", busy));
    if (history.jobsWithoutEnergy() > 0) {
      out.println(
          "\nEnergy is estimated at "
              + Text.amount(history.fleet().server().watts())
              + " W a GPU for "
              + Figures.count(history.jobsWithoutEnergy(), "job")
              + " that had none.");
    }
    if (Double.isNaN(total.total(Group.Measure.USAGE_KG))) {
      out.println("\nUsage is unknown where the site's carbon section gives no intensity.");
    }
  }

  /** The share is of all the carbon; of the embodied part alone if the rest is unknown. */
  private static List<String> row(String name, Group group, Group total) {
    boolean known = !Double.isNaN(total.total(Group.Measure.USAGE_KG));
    ToDoubleFunction<Group> kg =
        g -> g.total(Group.Measure.FABRICATION_KG) + (known ? g.total(Group.Measure.USAGE_KG) : 0);
    List<String> cells = new ArrayList<>(List.of(name));
    TOTALLED.forEach(measure -> cells.add(Text.amount(group.total(measure))));
    cells.add(Text.share(kg.applyAsDouble(group) / kg.applyAsDouble(total)));
    return cells;
  }

  void json() {
    SeriesWriter json =
        new SeriesWriter(out).text("{\n  \"start\": \"" + history.firstHour() + "\"");
    json.field(1, "by").text('"' + by + '"');
    json.field(1, "gpus").number(history.fleet().gpus(), "null");
    json.field(1, "jobs_without_energy").number(history.jobsWithoutEnergy(), "null");
    fields(json, 1, history.total());
    json.field(1, "groups").open();
    history
        .groups()
        .forEach(group -> fields(json.field(2, group.name()).open(), 3, group).close(2));
    json.close(1);
    fields(json.field(1, "idle").open(), 2, history.idle())
        .close(1)
        .close(0)
        .character('\n')
        .flush();
  }

  private static SeriesWriter fields(SeriesWriter json, int depth, Group group) {
    TOTALLED.forEach(
        measure -> json.field(depth, measure.key()).number(group.total(measure), "null"));
    for (Group.Measure measure : Group.Measure.values()) {
      json.field(depth, "hourly_" + measure.key()).array(group.hourly(measure));
    }
    return json;
  }

  /**
   * One row for each group and hour in which it had anything, and for each hour's idle capacity.
   */
  void csv() {
    SeriesWriter csv =
        new SeriesWriter(out)
            .text(
                "time,"
                    + by
                    + ","
                    + Arrays.stream(Group.Measure.values())
                        .map(Group.Measure::key)
                        .collect(Collectors.joining(","))
                    + "\n");
    history.groups().forEach(group -> rows(csv, CsvCell.of(group.name()), group));
    rows(csv, "(idle)", history.idle());
    csv.flush();
  }

  private void rows(SeriesWriter csv, String name, Group group) {
    List<double[]> columns = Arrays.stream(Group.Measure.values()).map(group::hourly).toList();
    IntStream.range(0, columns.getFirst().length)
        .filter(hour -> columns.stream().anyMatch(series -> series[hour] > 0))
        .forEach(
            hour -> {
              csv.text(history.firstHour().plus(Duration.ofHours(hour)) + "," + name);
              columns.forEach(series -> csv.character(',').number(series[hour], ""));
              csv.character('\n');
            });
  }
}
