package jobstats.cli.check;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobId;

/** {@code jobstats check}. */
public final class CheckCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Test this site's setup, and say how to fix what is wrong.",
            "Run it on the controller, as root or SlurmUser. It changes nothing. The exit status is"
                + " 1 if there is a fault.")
        .words(
            "JOBID",
            "0..1",
            "Test with this job. The default is the latest with GPUs and the latest without.")
        .cluster()
        .examples("jobstats check", "jobstats check 4711");
  }

  @Override
  public boolean run(Options options, Site site) {
    return check(site, () -> site.cluster(options), options.jobIds());
  }

  /** Prints every check's findings, and returns whether there was no fault. */
  public static boolean check(Site site, Supplier<Optional<String>> cluster, List<JobId> ids) {
    try {
      site.config();
    } catch (Failure e) {
      print(site, "config", CheckResult.fault(Failure.reason(e)));
      return false;
    }
    Inspection inspection = new Inspection(site, cluster.get(), ids);
    boolean sound = true;
    for (Map.Entry<String, Check> check : Checks.all()) {
      for (CheckResult finding : findings(check.getValue(), inspection)) {
        print(site, check.getKey(), finding);
        sound &= finding.level() != CheckResult.Level.FAULT;
      }
    }
    return sound;
  }

  private static List<CheckResult> findings(Check check, Inspection inspection) {
    try {
      return check.run(inspection).stream().distinct().toList();
    } catch (NotChecked e) {
      return List.of(CheckResult.warning(String.valueOf(e.getMessage())));
    } catch (Failure e) {
      return List.of(CheckResult.fault(Failure.reason(e)));
    }
  }

  private static void print(Site site, String subject, CheckResult finding) {
    site.out()
        .printf(
            "%-8s %-12s %s%n",
            finding.level().name().toLowerCase(Locale.ROOT),
            subject,
            Printable.of(finding.text().strip().replace('\n', ' ')));
    // The next check may wait for a server's deadline.
    site.out().flush();
  }
}
