package jobstats.cli.check;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.core.posix.Self;
import jobstats.core.process.Getent;
import jobstats.core.series.Exporter;
import jobstats.core.slurm.AccountingRules;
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
    results.addAll(unknown(guard, "partitions", "partition", _ -> partitions(inspection)));
    results.addAll(unknown(guard, "users", "user", GuardCheck::users));
    results.addAll(unknown(guard, "qos", "QOS", _ -> inAccounting(inspection, "qos", "Name")));
    // PrivateData hides the list of accounts from others.
    results.addAll(
        unknown(
            guard,
            "accounts",
            "account",
            named ->
                inspection.site().seesAllJobs()
                    ? inAccounting(inspection, "accounts", "Account")
                    : named));
    if (cancelling > 0) {
      results.add(rightToCancel(inspection, guard.stateDir()));
    }
    return results;
  }

  /** {@code exist} gives, for the names that the policies have, those that there are. */
  private static List<CheckResult> unknown(
      GuardConfig guard, String key, String noun, UnaryOperator<List<String>> exist) {
    List<String> named =
        guard.policies().stream().flatMap(policy -> policy.scope().named(key)).distinct().toList();
    List<String> known =
        named.isEmpty()
            ? List.of()
            : exist.apply(named).stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    return named.stream()
        .filter(name -> !known.contains(name))
        .map(
            name ->
                CheckResult.warning(
                    "a policy names the %s %s, which this cluster lacks.%s"
                        .formatted(
                            noun,
                            Printable.quoted(name),
                            Spelling.guess(name, known)
                                .map(near -> " Did you mean " + near + "?")
                                .orElse(""))))
        .toList();
  }

  private static List<String> partitions(Inspection inspection) {
    List<String> options =
        List.of(
            "--all",
            "--noheader",
            "--clusters=" + inspection.controller().cluster(),
            "--format=%R");
    return inspection
        .site()
        .slurm()
        .command("sinfo", options)
        .run()
        .lines()
        .filter(line -> !line.contains(" "))
        .toList();
  }

  private static List<String> users(List<String> named) {
    return Getent.users(named.stream().filter(name -> !name.startsWith("-")).toList())
        .entrySet()
        .stream()
        .flatMap(user -> Stream.of("" + user.getKey(), user.getValue()))
        .toList();
  }

  private static List<String> inAccounting(Inspection inspection, String kind, String field) {
    return AccountingRules.names(inspection.site().slurm(), kind, field);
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
