package jobstats.cli.footprint;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.csv.CsvWriter;
import jobstats.core.text.Figures;
import jobstats.energy.footprint.ClusterFootprint;
import jobstats.energy.footprint.Group;
import jobstats.energy.gpu.GuessedRating;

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
    IntSummaryStatistics gpus = footprint.gpus();
    out.printf(
        "%s from %s: %s, on a cluster of %s%s%n%n",
        Figures.count(busy.length, "hour"),
        footprint.firstHour(),
        Figures.count(footprint.jobs(), "GPU job"),
        gpus.getMin() < gpus.getMax() ? gpus.getMin() + " to " : "",
        Figures.count(gpus.getMax(), "GPU"));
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
    footprint.guesses().forEach(guess -> out.println("\nThe power of " + guess.words() + "."));

    if (Double.isNaN(total.total(Group.Measure.USAGE_KG))) {
      out.println(
          "\nUsage kg is unknown, as config.yaml's carbon section does not give the grid's"
              + " intensity for every hour.");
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
    SeriesWriter.printJson(
        out,
        json -> {
          json.writeStringField("start", footprint.firstHour().toString());
          json.writeStringField("by", by);
          json.writeNumberField("gpus", footprint.gpus().getMax());
          json.writeNumberField("jobs_without_energy", footprint.jobsWithoutEnergy());
          json.writeArrayFieldStart("guessed_gpu_types");
          for (GuessedRating guess : footprint.guesses()) {
            json.writeString(guess.type());
          }
          json.writeEndArray();
          writeFields(json, footprint.total());
          json.writeObjectFieldStart("groups");
          for (Group group : footprint.groups()) {
            json.writeObjectFieldStart(group.name());
            writeFields(json, group);
            json.writeEndObject();
          }
          json.writeEndObject();
          json.writeObjectFieldStart("idle");
          writeFields(json, footprint.idle());
          json.writeEndObject();
        });
  }

  private static void writeFields(JsonGenerator json, Group group) throws IOException {
    for (Group.Measure measure : TOTALLED) {
      SeriesWriter.field(json, measure.key(), group.total(measure));
    }
    for (Group.Measure measure : Group.Measure.values()) {
      SeriesWriter.field(json, "hourly_" + measure.key(), group.hourly(measure));
    }
    // The first release's names for the hours of whole cards.
    SeriesWriter.field(json, "gpu_hours", group.total(Group.Measure.CARD_HOURS));
    SeriesWriter.field(json, "hourly_gpu_hours", group.hourly(Group.Measure.CARD_HOURS));
  }

  /**
   * One row for each group and hour in which it had anything, and for each hour's idle capacity.
   */
  void csv() {
    String keys = ",starts,concurrency,gpu_hours,energy_kwh,usage_kg,fabrication_kg,card_hours";
    SeriesWriter.printCsv(
        out,
        List.of(("time," + by + keys).split(",", -1)),
        csv -> {
          for (Group group : footprint.groups()) {
            writeRows(csv, group.name(), group);
          }
          writeRows(csv, "(idle)", footprint.idle());
        });
  }

  private void writeRows(CsvWriter csv, String name, Group group) throws IOException {
    List<double[]> columns =
        Stream.concat(Arrays.stream(Group.Measure.values()), Stream.of(Group.Measure.CARD_HOURS))
            .map(group::hourly)
            .toList();
    int[] hours =
        IntStream.range(0, columns.getFirst().length)
            .filter(hour -> columns.stream().anyMatch(series -> series[hour] > 0))
            .toArray();
    for (int hour : hours) {
      csv.text(footprint.firstHour().plus(Duration.ofHours(hour)).toString());
      csv.text(name);
      SeriesWriter.endRow(csv, columns, hour);
    }
  }
}
