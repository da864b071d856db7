package jobstats.cli.ledger;

import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.text.Figures;
import jobstats.core.text.TextTable;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.ledger.Ledger;
import jobstats.energy.ledger.LedgerTotals;
import jobstats.energy.ledger.ProcessedJob;

/** {@code jobstats ledger}: what the processed jobs add up to. */
public final class LedgerCommand implements Subcommand {

  @Override
  public void describe(CommandHelp help) {
    help.summary("Show the totals and the generation mix of your carbon ledger.")
        .flag("Print JSON.", "-j", "--json");
  }

  @Override
  public boolean run(Options options, Site site) {
    Ledger ledger = new UserSettings(site).ledger();
    List<ProcessedJob> jobs = ledger.processed();
    int waiting = ledger.queued().size();
    if (options.has("--json")) {
      Fields months = Json.object();
      LedgerTotals.byMonth(jobs)
          .forEach((month, totals) -> months.put(month.toString(), json(totals)));
      site.out()
          .println(
              JsonWriter.indented(
                  json(LedgerTotals.of(jobs))
                      .put("unprocessed_jobs", waiting)
                      .put("months", months)
                      .build()));
      return true;
    }
    if (jobs.isEmpty()) {
      site.out()
          .println(
              "The ledger has no processed jobs. Submit with `jobstats batch`, or run `jobstats"
                  + " process --past`.");
    } else {
      print(jobs, site.out());
    }
    if (waiting > 0) {
      site.out()
          .println("\nWaiting for `jobstats process`: " + Figures.count(waiting, "job") + ".");
    }
    return true;
  }

  private static Fields json(LedgerTotals totals) {
    return Json.object()
        .put("jobs", totals.jobs())
        .put("energy_kwh", totals.kwh(), 9)
        .putOrNull("emissions_g", totals.grams(), 6)
        .put("jobs_without_emissions", totals.jobsWithoutEmissions())
        .put("generation_mix", Intensity.json(totals.mix()));
  }

  private static void print(List<ProcessedJob> jobs, PrintStream out) {
    LedgerTotals all = LedgerTotals.of(jobs);
    TextTable table = new TextTable("lrrr").add("Month", "Jobs", "Energy", "Emissions");
    LedgerTotals.byMonth(jobs).forEach((month, totals) -> table.add(row(month.toString(), totals)));
    out.println(table.add(row("Total", all)));
    if (all.jobsWithoutEmissions() > 0) {
      out.println(
          "The emissions of "
              + Figures.count(all.jobsWithoutEmissions(), "job")
              + " are unknown, and are left out.");
    }
    out.println(
        all.mix().isEmpty() ? "\nThe generation mix is unknown." : "\nGeneration mix, by energy");
    TextTable fuels = new TextTable("llrl");
    for (Map.Entry<String, Double> fuel : Intensity.largestFirst(all.mix())) {
      double percent = fuel.getValue();
      fuels.add("", fuel.getKey(), Figures.fixed(percent, 1) + "%", LedgerText.bar(percent / 100));
    }
    fuels.lines().forEach(out::println);
  }

  private static String[] row(String label, LedgerTotals totals) {
    return new String[] {
      label,
      "" + totals.jobs(),
      LedgerText.energy(totals.kwh()),
      LedgerText.emissions(totals.grams())
    };
  }
}
