package jobstats.cli.check;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.core.posix.Self;
import jobstats.core.process.Getent;
import jobstats.core.series.Exporter;
import jobstats.insight.guard.GuardConfig;
import jobstats.insight.guard.Policy;
import jobstats.insight.mail.MailConfig;

/** The guard's policies can apply, and its user can mail and cancel. */
final class GuardCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    if (!inspection.config().root().get("guard").isWritten()) {
      return List.of();
    }
    GuardConfig guard = GuardConfig.of(inspection.config());
    if (guard.policies().isEmpty()) {
      return List.of(
          CheckResult.warning(
              "there is no policy, so the guard is off. Add one to guard.policies."));
    }
    List<CheckResult> results = new ArrayList<>();
    long cancelling = guard.policies().stream().filter(Policy::cancels).count();
    results.add(
        CheckResult.pass(
            "the policies are valid, and "
                + cancelling
                + " of "
                + guard.policies().size()
                + " cancel"));
    if (inspection.config().prometheus().exporters().stream().noneMatch(Exporter::watchesGpus)) {
      results.add(
          CheckResult.fault(
              "prometheus.exporters has no GPU exporter, so no GPU is ever seen to be idle."));
    }
    String sendmail = MailConfig.of(inspection.config()).sendmail().getFirst();
    if (!Files.isExecutable(Path.of(sendmail))) {
      results.add(
          CheckResult.fault(
              "cannot run "
                  + sendmail
                  + ", so nobody is warned, and nothing cancelled. Set mail.sendmail."));
    }
    guard.policies().stream()
        .dropWhile(policy -> !policy.scope().coversAll())
        .skip(1)
        .forEach(
            policy ->
                results.add(
                    CheckResult.warning(
                        "the policy "
                            + policy.name()
                            + " never applies, as an earlier one covers every job. Move it up.")));
    results.addAll(unknownPartitions(inspection, guard));
    if (cancelling > 0) {
      results.add(rightToCancel(inspection, guard.stateDir()));
    }
    return results;
  }

  private static List<CheckResult> unknownPartitions(Inspection inspection, GuardConfig guard) {
    List<String> named =
        guard.policies().stream()
            .flatMap(policy -> policy.scope().named("partitions"))
            .distinct()
            .toList();
    if (named.isEmpty()) {
      return List.of();
    }
    List<String> known =
        inspection
            .site()
            .slurm()
            .command(
                "sinfo",
                List.of(
                    "--all",
                    "--noheader",
                    "--clusters=" + inspection.controller().cluster(),
                    "--format=%R"))
            .run()
            .toLowerCase(Locale.ROOT)
            .lines()
            .filter(line -> !line.contains(" "))
            .toList();
    return named.stream()
        .filter(name -> !known.contains(name))
        .map(
            name ->
                CheckResult.warning(
                    "a policy names the partition "
                        + Printable.quoted(name)
                        + ", which this cluster lacks. "
                        + Spelling.hint(name, known)))
        .toList();
  }

  /** The guard runs as the owner of its directory; before its first pass, take the caller. */
  private static CheckResult rightToCancel(Inspection inspection, Path stateDir) {
    long uid = Files.isDirectory(stateDir) ? FileRights.of(stateDir).owner() : Self.uid();
    String user = Getent.name(uid);
    Controller controller = inspection.controller();
    boolean may =
        uid == 0
            || uid == controller.userId()
            || inspection
                .site()
                .slurm()
                .command(
                    "sacctmgr",
                    List.of(
                        "-n", "-P", "show", "user", "where", "name=" + user, "format=AdminLevel"))
                .run()
                .matches("(?s)(Operator|Administrator).*");
    return may
        ? CheckResult.pass(user + " may cancel any job")
        : CheckResult.fault(
            user
                + " may not cancel other users' jobs. Run the guard as "
                + controller.userName()
                + ", or run: sacctmgr modify user "
                + user
                + " set AdminLevel=Operator");
  }
}
