package jobstats.cli.ledger;

import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.core.fault.Log;
import jobstats.core.posix.Self;
import jobstats.core.text.Figures;
import jobstats.core.text.TextTable;
import jobstats.energy.gpu.Inventories;
import jobstats.energy.ledger.CpuChoice;
import jobstats.energy.ledger.Estimator;
import jobstats.energy.ledger.LedgerPass;
import jobstats.energy.ledger.LedgerTotals;
import jobstats.energy.ledger.ProcessedJob;

/** {@code jobstats process}: turns the ledger's ended jobs into processed ones. */
public final class ProcessCommand implements Subcommand {
  private static final int MAX_LISTED = 20;

  @Override
  public void describe(CommandHelp help) {
    help.summary(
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
        options.duration("--since", Duration.ofDays(50 * 365), "a length of time, such as 90d");
    boolean past = options.has("--past") || since.isPresent();
    UserSettings personal = new UserSettings(site);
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
    LedgerPass pass =
        new LedgerPass(
            personal.ledger(),
            site::jobs,
            site.clock(),
            Long.toString(Self.uid()),
            new Estimator(cpus, personal.carbon(), new Inventories(site.slurm())),
            profile);
    pass.takeQueued();
    if (past) {
      pass.takePast(since);
    }
    LedgerPass.Result outcome = pass.finish();
    print(outcome, site.out(), site.log());
    return outcome.problems().isEmpty();
  }

  private static void print(LedgerPass.Result outcome, PrintStream out, Log log) {
    TextTable table = new TextTable("lrrl");
    for (ProcessedJob job :
        outcome.added().size() <= MAX_LISTED ? outcome.added() : List.<ProcessedJob>of()) {
      table.add(
          job.id(),
          LedgerText.energy(job.kwh()),
          LedgerText.emissions(job.grams()),
          job.cpuProfile());
    }
    table.lines().forEach(out::println);
    LedgerTotals totals = LedgerTotals.of(outcome.added());
    String sums =
        ": " + LedgerText.energy(totals.kwh()) + ", " + LedgerText.emissions(totals.grams());
    String waiting = " Not yet ended: " + Figures.count(outcome.unfinished(), "job") + ".";
    out.print("Processed " + Figures.count(totals.jobs(), "job"));
    out.println(
        (totals.jobs() == 0 ? "" : sums) + "." + (outcome.unfinished() == 0 ? "" : waiting));
    if (outcome.withGpus() > 0) {
      String jobs = Figures.count(outcome.withGpus(), "job");
      out.println(
          "The ledger counts CPUs alone. For the GPUs of " + jobs + ", see `jobstats energy ID`.");
    }
    out.flush();
    outcome
        .problems()
        .forEach((reason, ids) -> log.warn("not processed, " + some(ids) + ": " + reason));
  }

  private static String some(List<String> ids) {
    return (ids.size() == 1 ? "job " : "jobs ")
        + String.join(", ", ids.subList(0, Math.min(5, ids.size())))
        + (ids.size() > 5 ? " and " + (ids.size() - 5) + " more" : "");
  }
}
