package jobstats.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jobstats.cli.check.Controller;
import jobstats.cli.check.EpilogReceipts;
import jobstats.cli.check.OurEpilog;
import jobstats.cli.check.TrustedPaths;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.slurm.Slurm;

/**
 * Has slurmctld call our epilog, and still the site's own. slurm.conf names a program only once
 * SlurmUser can run it on every controller: from 23.02, slurmctld does not start otherwise.
 *
 * @param onBackup the command that sets a backup controller up
 */
record EpilogSetup(
    ThisHost host,
    Slurm slurm,
    Controller controller,
    Path slurmConf,
    Config config,
    String onBackup) {
  List<SetupStep> steps() {
    List<SetupStep> steps = new ArrayList<>();
    spool().ifPresent(steps::add);
    List<Path> present = controller.epilogs();
    Optional<Path> missing = present.stream().filter(file -> !Files.exists(file)).findFirst();
    // What a missing script calls is unknown. It may be the wrapper that setup wrote elsewhere.
    if (missing.isPresent()) {
      steps.add(
          controller.isThisHost()
              ? SetupStep.byHand(
                  "Copy the EpilogSlurmctld from a controller that has it, and run setup again",
                  "install -m 755 COPY " + quoted(missing.get()))
              : SetupStep.byHand("Set the epilog up on each controller", "jobstats setup --yes"));
      return steps;
    }
    Optional<Path> ours =
        present.stream()
            .filter(program -> Files.isReadable(program) && OurEpilog.isCalledBy(program))
            .findFirst();
    // Only a Slurm that takes several has more than one.
    boolean chained = ours.isEmpty() && present.size() == 1;
    Path program =
        ours.orElse(
            chained
                ? Path.of(config.where()).resolveSibling("epilog-slurmctld")
                : OurEpilog.program());
    if (chained) {
      wrapper(program, present.getFirst()).ifPresent(steps::add);
    }
    boolean ready = canAct() && steps.stream().allMatch(step -> step.action().isPresent());
    receipt(program, ready).ifPresent(steps::add);
    List<String> lacking = new EpilogReceipts(controller).lacking(program);
    if (controller.isPrimary() && !lacking.isEmpty()) {
      steps.add(backups(lacking, program, ours.isPresent()));
    } else if (ours.isEmpty() && controller.isThisHost() && !controller.isPrimary()) {
      steps.add(
          SetupStep.byHand(
              "Finish on %s, which changes slurm.conf once every backup is ready"
                  .formatted(controller.settings().controllers().getFirst().name()),
              "jobstats setup --yes"));
    } else if (ours.isEmpty()) {
      steps.add(line(program, chained, ready));
      if (present.isEmpty() && !controller.settings().version().restartsOnReconfigure()) {
        steps.add(
            SetupStep.byHand(
                "Restart slurmctld on each controller, as before Slurm 23.11 nothing else turns a"
                    + " first EpilogSlurmctld on",
                "systemctl restart slurmctld"));
      }
    }
    return steps;
  }

  private boolean canAct() {
    return controller.isThisHost() && controller.user().isAvailable();
  }

  private Optional<SetupStep> spool() {
    Path spool = config.epilog().spoolDir();
    String[] arguments = {"-d", "-o", controller.userName(), "-m", "700", spool.toString()};
    return Optional.of(
            SetupStep.of(
                "Make the spool directory on the controller",
                "install " + String.join(" ", arguments),
                controller.isThisHost() && ThisHost.mayWrite(spool),
                () -> host.run("install", arguments)))
        .filter(_ -> !Files.isDirectory(spool));
  }

  private Optional<SetupStep> wrapper(Path program, Path sites) {
    TrustedPaths.flawOfFile(program, controller.user())
        .ifPresent(
            flaw -> {
              throw new Failure(
                  "slurmctld must not run %s, which others than root and %s could change: %s. Keep the configuration in /etc/jobstats, owned by root."
                      .formatted(program, controller.userName(), flaw));
            });
    String script =
        "#!/bin/sh\n%s\nexec %s \"$@\"\n".formatted(quoted(OurEpilog.program()), quoted(sites));
    if (Files.isReadable(program) && ThisHost.read(program).equals(script)) {
      return Optional.empty();
    }
    return Optional.of(
        SetupStep.of(
            "Write " + program + ", with mode 755, to call the site's epilog after ours",
            script.strip(),
            controller.isThisHost() && ThisHost.mayWrite(program),
            () -> host.write(program, script.getBytes(UTF_8), "rwxr-xr-x", Optional.empty())));
  }

  /** Tells the other controllers that this one can run the program. */
  private Optional<SetupStep> receipt(Path program, boolean ready) {
    EpilogReceipts receipts = new EpilogReceipts(controller);
    return controller
        .thisHost()
        .filter(here -> ready && !controller.otherHosts().isEmpty() && !receipts.has(here, program))
        .map(
            here ->
                SetupStep.of(
                    "Note in %s, for the other controllers, that %s can run this here"
                        .formatted(receipts.file(here), controller.userName()),
                    program.toString(),
                    true,
                    () -> {
                      requireRunnable(program);
                      receipts.leave(here, program);
                    }));
  }

  private SetupStep backups(List<String> hosts, Path program, boolean named) {
    return SetupStep.byHand(
        "Install jobstats on %s, copy %s there, and run this. %s"
            .formatted(
                String.join(", ", hosts),
                Path.of(config.where()).resolveSibling(".").normalize(),
                named
                    ? "From Slurm 23.02, a backup that cannot run " + program + " does not start"
                    : "Then run setup here again: slurm.conf gets EpilogSlurmctld=%s once every controller can run it"
                        .formatted(program)),
        onBackup);
  }

  private SetupStep line(Path program, boolean replace, boolean ready) {
    String line = "EpilogSlurmctld=" + program;
    String title =
        "Put this in "
            + slurmConf
            + (replace ? " in place of the present one" : "")
            + ", and run scontrol reconfigure";
    SetupStep byHand =
        SetupStep.byHand(
            title + ", once " + controller.userName() + " can run it on every controller", line);
    if (!ready || !Files.isReadable(slurmConf) || !ThisHost.mayWrite(slurmConf)) {
      return byHand;
    }
    EpilogLines lines = new EpilogLines(ThisHost.read(slurmConf));
    boolean written = lines.names(program.toString(), replace);
    Optional<String> changed = replace ? lines.replaced(line) : Optional.of(lines.added(line));
    // The present line may be in a file that slurm.conf includes.
    if (changed.isEmpty()) {
      return byHand;
    }
    return SetupStep.of(
        title,
        line,
        true,
        () -> {
          requireRunnable(program);
          if (!written) {
            host.write(
                slurmConf,
                changed.get().getBytes(StandardCharsets.ISO_8859_1),
                "rw-r--r--",
                Optional.empty());
          }
          slurm.command("scontrol", List.of("reconfigure")).run();
          host.log()
              .info(
                  "copy "
                      + slurmConf
                      + " to the nodes and any backup controller, unless they share it or fetch it"
                      + " from slurmctld.");
        });
  }

  private void requireRunnable(Path program) {
    if (!controller.user().mayRun(program)) {
      throw new Failure(
          "%s cannot run %s, so slurm.conf stays as it is. Give it and its directories mode 755, and run setup again."
              .formatted(controller.userName(), program));
    }
  }

  private static String quoted(Path file) {
    return "'" + file.toString().replace("'", "'\\''") + "'";
  }
}
