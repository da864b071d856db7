package jobstats.cli.footprint;

import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.csv.CsvCell;
import jobstats.core.text.Figures;
import jobstats.energy.footprint.ClusterFootprint;
import jobstats.energy.footprint.Group;

/** Prints the footprint of real jobs: each group, the idle capacity, and their total. */
record ClusterOutput(ClusterFootprint footprint, String by, PrintStream out) {
  private static final List<Group.Measure> TOTALLED =
      List.of(
          Group.Measure.STARTS,
          Group.Measure.CARD_HOURS,
          Group.Measure.ENERGY_KWH,
          Group.Measure.USAGE_KG,
          Group.Measure.FABRICATION_KG);

  void table() {
    Group total = footprint.total();
    Group idle = footprint.idle();
    double[] free = idle.hourly(Group.Measure.CARD_HOURS);
    double[] busy = total.hourly(Group.Measure.CARD_HOURS);
    Arrays.setAll(busy, hour -> Math.max(0, busy[hour] - free[hour]));
    out.printf(
        "%s from %s: %s, %s in %s%n%n",
        Figures.count(busy.length, "hour"),
        footprint.firstHour(),
        Figures.count(footprint.jobs(), "GPU job"),
        Figures.count(footprint.fleet().gpus(), "GPU"),
        Figures.count(footprint.fleet().nodes(), "node"));
    List<List<String>> rows =
        new ArrayList<>(
            List.of(
                List.of(
                    "By " + by,
                    "Starts",
                    "Card-hours",
                    "kWh",
                    "Usage kg",
                    "Fabrication kg",
                    "Share")));
    footprint.groups().forEach(group -> rows.add(row(group.name(), group, total)));
    rows.add(row("(idle)", idle, total));
    rows.add(row("Total", total, total));
    out.println(FootprintText.table(rows));
    out.print(FootprintText.chart("GPUs in use", busy));
    if (footprint.jobsWithoutEnergy() > 0) {
      out.println(
          "\nEnergy is estimated at "
              + FootprintText.amount(footprint.fleet().server().watts())
              + " W a GPU for "
              + Figures.count(footprint.jobsWithoutEnergy(), "job")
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
    TOTALLED.forEach(measure -> cells.add(FootprintText.amount(group.total(measure))));
    cells.add(FootprintText.share(kg.applyAsDouble(group) / kg.applyAsDouble(total)));
    return cells;
  }

  void json() {
    SeriesWriter json =
        new SeriesWriter(out).text("{\n  \"start\": \"" + footprint.firstHour() + "\"");
    json.field(1, "by").text('"' + by + '"');
    json.field(1, "gpus").number(footprint.fleet().gpus(), "null");
    json.field(1, "jobs_without_energy").number(footprint.jobsWithoutEnergy(), "null");
    fields(json, 1, footprint.total());
    json.field(1, "groups").open();
    footprint
        .groups()
        .forEach(group -> fields(json.field(2, group.name()).open(), 3, group).close(2));
    json.close(1);
    fields(json.field(1, "idle").open(), 2, footprint.idle())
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
    // The first release's names for the hours of whole cards.
    json.field(depth, "gpu_hours").number(group.total(Group.Measure.CARD_HOURS), "null");
    return json.field(depth, "hourly_gpu_hours").array(group.hourly(Group.Measure.CARD_HOURS));
  }

  /**
   * One row for each group and hour in which it had anything, and for each hour's idle capacity.
   */
  void csv() {
    String keys = "starts,concurrency,gpu_hours,energy_kwh,usage_kg,fabrication_kg,card_hours";
    SeriesWriter csv = new SeriesWriter(out).text("time," + by + "," + keys + "\n");
    footprint.groups().forEach(group -> rows(csv, CsvCell.of(group.name()), group));
    rows(csv, "(idle)", footprint.idle());
    csv.flush();
  }

  private void rows(SeriesWriter csv, String name, Group group) {
    List<double[]> columns =
        Stream.concat(Arrays.stream(Group.Measure.values()), Stream.of(Group.Measure.CARD_HOURS))
            .map(group::hourly)
            .toList();
    IntStream.range(0, columns.getFirst().length)
        .filter(hour -> columns.stream().anyMatch(series -> series[hour] > 0))
        .forEach(
            hour -> {
              csv.text(footprint.firstHour().plus(Duration.ofHours(hour)) + "," + name);
              columns.forEach(series -> csv.character(',').number(series[hour], ""));
              csv.character('\n');
            });
  }
}
