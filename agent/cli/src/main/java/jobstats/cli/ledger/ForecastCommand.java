package jobstats.cli.ledger;

import java.io.PrintStream;
import java.time.Instant;
import java.time.ZoneId;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.text.Figures;
import jobstats.energy.carbon.Carbon;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.carbon.IntensitySeries;
import jobstats.energy.carbon.Period;

/** {@code jobstats forecast}: the grid's next 48 hours. */
public final class ForecastCommand implements Subcommand {
  private static final long HOUR = 3600;

  @Override
  public void describe(CommandHelp help) {
    help.summary("Show the carbon intensity that is expected in the next 48 hours.")
        .flag("Print JSON, with every period that the source gives.", "-j", "--json");
  }

  @Override
  public boolean run(Options options, Site site) {
    Carbon carbon = new UserSettings(site).carbon();
    long now = site.clock().instant().getEpochSecond();
    List<Period> periods = carbon.forecast(now);
    if (periods.isEmpty()) {
      throw new Failure(
          "there is no forecast: " + carbon.source() + " has no figures for the next 48 hours.");
    }
    if (options.has("--json")) {
      site.out().println(JsonWriter.indented(Json.objects(periods, ForecastCommand::json)));
    } else {
      site.out().println("Carbon intensity in g/kWh, from " + Printable.of(carbon.source()));
      print(periods, now, site.out());
    }
    return true;
  }

  private static Fields json(Period period) {
    return Json.object()
        .put("from", Instant.ofEpochSecond(period.start()).toString())
        .put("to", Instant.ofEpochSecond(period.end()).toString())
        .put("intensity_g_per_kwh", period.intensity().gramsPerKwh(), 3)
        .put("generation_mix", Intensity.json(period.intensity().mix()));
  }

  private static void print(List<Period> periods, long now, PrintStream out) {
    IntensitySeries timeline = IntensitySeries.of(periods);
    Map<Long, Optional<Double>> hours = new LinkedHashMap<>();
    for (long hour = now - now % HOUR; hours.size() < 48; hour += HOUR) {
      hours.put(hour, timeline.over(Math.max(now, hour), hour + HOUR).map(Intensity::gramsPerKwh));
    }
    DoubleSummaryStatistics range =
        hours.values().stream()
            .flatMap(Optional::stream)
            .mapToDouble(grams -> grams)
            .summaryStatistics();
    boolean varies = range.getMax() - range.getMin() >= 1;
    for (Map.Entry<Long, Optional<Double>> hour : hours.entrySet()) {
      double grams = hour.getValue().orElse(0.0);
      String figure = Figures.fixed(grams, 0);
      String bar = LedgerText.bar(grams / Math.max(1, range.getMax()));
      String line =
          " ".repeat(9 - figure.length())
              + figure
              + "  "
              + bar
              + (varies && grams <= range.getMin() ? "  lowest" : "");
      out.println(
          Figures.minute(hour.getKey(), ZoneId.systemDefault())
              + (hour.getValue().isEmpty() ? "  unknown" : line.stripTrailing()));
    }
  }
}
