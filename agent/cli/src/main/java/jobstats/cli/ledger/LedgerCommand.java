package jobstats.cli.ledger;

import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.Usage;
import jobstats.core.fault.Printable;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.insight.ledger.Ledger;
import jobstats.insight.ledger.LedgerTotals;
import jobstats.insight.ledger.ProcessedJob;

/** {@code jobstats ledger}: what the processed jobs add up to. */
public final class LedgerCommand implements Subcommand {
  private static final String ROW = "%-8s %8s %14s %16s%n";

  @Override
  public String name() {
    return "ledger";
  }

  @Override
  public void describe(Usage usage) {
    usage
        .summary("Show the totals and the generation mix of your carbon ledger.")
        .flag("Print JSON.", "-j", "--json");
  }

  @Override
  public boolean run(Options options, Site site) {
    Ledger ledger = new Personal(site).ledger();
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
      site.out().println("\nWaiting for `jobstats process`: " + Amounts.jobs(waiting) + ".");
    }
    return true;
  }

  private static Fields json(LedgerTotals totals) {
    return Json.object()
        .put("jobs", totals.jobs())
        .put("energy_kwh", totals.kwh(), 9)
        .put(
            "emissions_g",
            totals.grams().isPresent() ? Json.of(totals.grams().getAsDouble(), 6) : Json.Word.NULL)
        .put("jobs_without_emissions", totals.jobsWithoutEmissions())
        .put("generation_mix", Amounts.mix(totals.mix()));
  }

  private static void print(List<ProcessedJob> jobs, PrintStream out) {
    LedgerTotals all = LedgerTotals.of(jobs);
    out.printf(ROW, "Month", "Jobs", "Energy", "Emissions");
    LedgerTotals.byMonth(jobs).forEach((month, totals) -> row(month.toString(), totals, out));
    row("Total", all, out);
    if (all.jobsWithoutEmissions() > 0) {
      out.println(
          "The emissions of "
              + Amounts.jobs(all.jobsWithoutEmissions())
              + " are unknown, and are left out.");
    }
    out.println(
        all.mix().isEmpty() ? "\nThe generation mix is unknown." : "\nGeneration mix, by energy");
    all.mix().entrySet().stream()
        .filter(fuel -> fuel.getValue() >= 0.05)
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .forEach(
            fuel ->
                out.println(
                    String.format(
                            Locale.ROOT,
                            "  %-10s %5.1f%%  %s",
                            Printable.of(fuel.getKey()),
                            fuel.getValue(),
                            Amounts.bar(fuel.getValue() / 100))
                        .stripTrailing()));
  }

  private static void row(String label, LedgerTotals totals, PrintStream out) {
    out.printf(
        ROW, label, totals.jobs(), Amounts.energy(totals.kwh()), Amounts.emissions(totals.grams()));
  }
}
