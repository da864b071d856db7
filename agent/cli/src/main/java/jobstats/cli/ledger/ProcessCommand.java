package jobstats.cli.ledger;

import java.time.Duration;
import java.util.Optional;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.Usage;
import jobstats.cli.command.WrongUse;
import jobstats.cli.posix.Self;
import jobstats.core.config.Durations;
import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;
import jobstats.core.text.TextTable;
import jobstats.insight.gpu.Inventories;
import jobstats.insight.ledger.CpuChoice;
import jobstats.insight.ledger.Estimator;
import jobstats.insight.ledger.LedgerTotals;
import jobstats.insight.ledger.Processing;

/** {@code jobstats process}: turns the ledger's ended jobs into processed ones. */
public final class ProcessCommand implements Subcommand {
  private static final int MAX_LISTED = 20;

  @Override
  public String name() {
    return "process";
  }

  @Override
  public void describe(Usage usage) {
    usage
        .summary(
            "Estimate the energy and carbon of the ended jobs in your ledger.",
            "A job that cannot be estimated waits for the next run.")
        .flag("Also take in your earlier jobs, however they were submitted.", "--past")
        .option("TIME", "Like --past, but only this far back, such as 90d.", "--since")
        .option("NAME", "The CPU of the jobs that name none.", "--cpu-profile")
        .examples("jobstats process", "jobstats process --past --cpu-profile \"AMD EPYC 9654\"");
  }

  @Override
  public boolean run(Options options, Site site) {
    Optional<Duration> since =
        options
            .value("--since")
            .map(
                text ->
                    Durations.parse(text)
                        .filter(time -> time.toMinutes() >= 1 && time.toDays() <= 50 * 365)
                        .orElseThrow(
                            () ->
                                new WrongUse(
                                    "--since must be a length of time, such as 90d, not "
                                        + Printable.quoted(text))));
    boolean past = options.has("--past") || since.isPresent();
    Personal personal = new Personal(site);
    if (personal.ledger().queued().isEmpty() && !past) {
      site.out()
          .println(
              "No jobs wait in the ledger, which holds "
                  + Figures.count(personal.ledger().processed().size(), "job")
                  + ". --past takes in earlier ones.");
      return true;
    }
    CpuChoice cpus = personal.cpus();
    Optional<String> profile = options.value("--cpu-profile").map(name -> cpus.named(name).name());
    Processing pass =
        new Processing(
            personal.ledger(),
            site.jobs(Optional.empty()),
            Long.toString(Self.uid()),
            new Estimator(cpus, personal.carbon(), new Inventories(site.slurm())),
            profile);
    pass.takeQueued();
    if (past) {
      pass.takePast(since);
    }
    Processing.Outcome outcome = pass.finish();
    print(outcome, site);
    return outcome.problems().isEmpty();
  }

  private static void print(Processing.Outcome outcome, Site site) {
    if (outcome.added().size() <= MAX_LISTED) {
      TextTable table = new TextTable("lrrl");
      outcome
          .added()
          .forEach(
              job ->
                  table.add(
                      job.id(),
                      Amounts.energy(job.kwh()),
                      Amounts.emissions(job.grams()),
                      job.cpuProfile()));
      table.lines().forEach(site.out()::println);
    }
    LedgerTotals totals = LedgerTotals.of(outcome.added());
    site.out()
        .println(
            "Processed "
                + Figures.count(totals.jobs(), "job")
                + (totals.jobs() == 0
                    ? "."
                    : ": "
                        + Amounts.energy(totals.kwh())
                        + ", "
                        + Amounts.emissions(totals.grams())
                        + ".")
                + (outcome.unfinished() == 0
                    ? ""
                    : " Not yet ended: " + Figures.count(outcome.unfinished(), "job") + "."));
    if (outcome.withGpus() > 0) {
      site.out()
          .println(
              "The ledger counts CPUs alone. For the GPUs of "
                  + Figures.count(outcome.withGpus(), "job")
                  + ", see `jobstats energy ID`.");
    }
    site.out().flush();
    outcome
        .problems()
        .forEach(
            (reason, ids) ->
                site.log()
                    .warn(
                        "not processed, "
                            + (ids.size() == 1 ? "job " : "jobs ")
                            + String.join(", ", ids.subList(0, Math.min(5, ids.size())))
                            + (ids.size() > 5 ? " and " + (ids.size() - 5) + " more" : "")
                            + ": "
                            + reason));
  }
}
