package jobstats.cli.check;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.slurm.SlurmSettings;
import jobstats.core.text.Figures;

/** slurmctld has run our epilog, and every controller can. */
final class EpilogCheck implements Check {
  private static final String RESTART =
      "Before Slurm 23.11, scontrol reconfigure does not turn a first EpilogSlurmctld on: restart"
          + " slurmctld.";

  @Override
  public List<CheckResult> run(Inspection inspection) {
    List<Path> programs = inspection.controller().epilogs();
    if (programs.isEmpty()) {
      return List.of(
          CheckResult.fault(
              "slurmctld has no EpilogSlurmctld. Add EpilogSlurmctld="
                  + OurEpilog.program()
                  + " to slurm.conf once every controller has it, or run jobstats setup."));
    }
    Controller controller = inspection.ownController();
    List<CheckResult> findings = new ArrayList<>();
    programs.forEach(program -> unusable(program, controller.user()).ifPresent(findings::add));
    if (!findings.isEmpty()) {
      return findings;
    }
    Optional<Path> ours = programs.stream().filter(OurEpilog::isCalledBy).findFirst();
    ours.stream()
        .flatMap(program -> Stream.concat(Stream.of(program), OurEpilog.namedIn(program).stream()))
        .flatMap(program -> unsafe(program, controller.user()).stream())
        .findFirst()
        .ifPresent(findings::add);
    findings.add(proof(inspection, ours.orElse(programs.getFirst()), ours.isPresent()));
    ours.flatMap(program -> elsewhere(program, controller)).ifPresent(findings::add);
    return findings;
  }

  private static Optional<CheckResult> unusable(Path program, SlurmUser user) {
    return Optional.of(
            CheckResult.fault(
                "the EpilogSlurmctld %s is missing, or %s cannot run it. Install it with mode 755: from Slurm 23.02, slurmctld does not start without it."
                    .formatted(program, user.name())))
        .filter(_ -> !user.mayRun(program));
  }

  private static Optional<CheckResult> unsafe(Path program, SlurmUser user) {
    return TrustedPaths.flawOfFile(program, user)
        .map(
            flaw ->
                CheckResult.fault(
                    "slurmctld runs %s, which others than root and %s can change: %s. Install it under /opt, owned by root, and name that in its place."
                        .formatted(program, user.name(), flaw)));
  }

  /** {@code namesOurs} is whether the program is ours, or a script that names it. */
  private static CheckResult proof(Inspection inspection, Path program, boolean namesOurs) {
    Controller controller = inspection.controller();
    SlurmSettings settings = controller.settings();
    String setting = "EpilogSlurmctld=" + program;
    String uncalled =
        "the EpilogSlurmctld %s does not seem to call %s. Add that call before anything that can exit."
            .formatted(program, OurEpilog.program());
    if (!controller.isInControl()) {
      return namesOurs
          ? CheckResult.pass(setting + " is ready for when this host takes over")
          : CheckResult.warning(uncalled);
    }
    // slurmctld does not say when it was reconfigured, so the file's time stands in.
    long edited = controller.slurmConf().toFile().lastModified() / 1000;
    boolean old = !settings.version().restartsOnReconfigure();
    boolean mayBeOff = old && edited > settings.bootTime();
    String restart = mayBeOff ? " " + RESTART : "";
    Path spool = inspection.config().epilog().spoolDir();
    long since = Math.max(edited, settings.bootTime());
    return switch (EpilogTrace.find(inspection.site().slurm(), spool, since)) {
      case EpilogTrace.Missed _ when !namesOurs -> CheckResult.fault(uncalled);
      case EpilogTrace.Untried _ when !namesOurs -> CheckResult.warning(uncalled);
      // Others than the epilog change the spool too, such as setup.
      case EpilogTrace.Ran ran when !namesOurs && !ran.afterJob() -> CheckResult.warning(uncalled);
      case EpilogTrace.Ran _ when mayBeOff && mailUsesSpool(settings) ->
          CheckResult.warning(
              setting + " may not have run, as jobstats-mail leaves the same trace." + restart);
      case EpilogTrace.Ran(long time, _) ->
          CheckResult.pass(setting + " ran, last at about " + Figures.instant(time));
      case EpilogTrace.Missed(long job, long end) ->
          CheckResult.fault(
              "job %d ended at %s, but the epilog left nothing in %s.%s If that stays so after the next job, read journalctl -t jobstats-epilog, and slurmctld's log."
                  .formatted(job, Figures.instant(end), spool, old ? " " + RESTART : ""));
      case EpilogTrace.Untried _ ->
          CheckResult.warning(
              setting
                  + " has not run since slurmctld started or slurm.conf changed."
                  + restart
                  + " Run a job, and check again.");
    };
  }

  private static boolean mailUsesSpool(SlurmSettings settings) {
    return settings.first("MailProg").filter(program -> program.contains("jobstats")).isPresent();
  }

  private static Optional<CheckResult> elsewhere(Path program, Controller controller) {
    List<String> hosts = new EpilogReceipts(controller).lacking(program);
    return Optional.of(
            CheckResult.warning(
                "nothing shows that %s can run %s on %s. From Slurm 23.02, a controller does not start without it. Run jobstats setup --yes there."
                    .formatted(controller.userName(), program, String.join(", ", hosts))))
        .filter(_ -> !hosts.isEmpty());
  }
}
