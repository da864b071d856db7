package jobstats.cli.ledger;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.Usage;
import jobstats.cli.command.WrongUse;
import jobstats.core.config.Durations;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.insight.gpu.Inventory;
import jobstats.insight.ledger.CpuChoice;
import jobstats.insight.ledger.Estimator;
import jobstats.insight.ledger.History;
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
                  + Amounts.jobs(personal.ledger().processed().size())
                  + ". --past takes in earlier ones.");
      return true;
    }
    CpuChoice cpus = personal.cpus();
    Optional<String> profile = options.value("--cpu-profile").map(name -> cpus.named(name).name());
    Processing pass =
        new Processing(
            personal.ledger(),
            new History(site.sacct(), caller()),
            new Estimator(cpus, personal.carbon(), inventories(site)),
            profile);
    pass.takeQueued();
    if (past) {
      pass.takePast(since);
    }
    Processing.Outcome outcome = pass.finish();
    print(outcome, site);
    return outcome.problems().isEmpty();
  }

  /** Asks each controller once, whether or not it answers. */
  private static Function<Optional<String>, Inventory> inventories(Site site) {
    Map<Optional<String>, Supplier<Inventory>> answers = new HashMap<>();
    return cluster ->
        answers
            .computeIfAbsent(
                cluster,
                _ -> {
                  try {
                    Inventory inventory = Inventory.read(site.slurm(), cluster);
                    return () -> inventory;
                  } catch (Failure e) {
                    return () -> {
                      throw Failure.of("cannot tell threads from cores", e);
                    };
                  }
                })
            .get();
  }

  /** The numeric id, which needs no entry in the password file. */
  private static String caller() {
    try {
      return Integer.toUnsignedString(
          (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
    } catch (IOException e) {
      throw Failure.of("cannot tell who you are from /proc/self", e);
    }
  }

  private static void print(Processing.Outcome outcome, Site site) {
    if (outcome.added().size() <= MAX_LISTED) {
      outcome
          .added()
          .forEach(
              job ->
                  site.out()
                      .printf(
                          "%-12s %14s %16s  %s%n",
                          Printable.of(job.id()),
                          Amounts.energy(job.kwh()),
                          Amounts.emissions(job.grams()),
                          Printable.of(job.cpuProfile())));
    }
    LedgerTotals totals = LedgerTotals.of(outcome.added());
    site.out()
        .println(
            "Processed "
                + Amounts.jobs(totals.jobs())
                + (totals.jobs() == 0
                    ? "."
                    : ": "
                        + Amounts.energy(totals.kwh())
                        + ", "
                        + Amounts.emissions(totals.grams())
                        + ".")
                + (outcome.unfinished() == 0
                    ? ""
                    : " Not yet ended: " + Amounts.jobs(outcome.unfinished()) + "."));
    if (outcome.withGpus() > 0) {
      site.out()
          .println(
              "The ledger counts CPUs alone. For the GPUs of "
                  + Amounts.jobs(outcome.withGpus())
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
