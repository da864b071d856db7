package jobstats.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.cli.check.Controller;
import jobstats.core.process.Getent;

/** Turns on our units. */
record UnitSetup(ThisHost host, Controller controller) {
  private static final String TARGETS = "jobstats-targets.service";
  private static final String METRICS = "jobstats-metrics.service";
  private static final String TIMER = "jobstats-targets.timer";

  Optional<SetupStep> backfill() {
    String unit = "jobstats-ingest@" + controller.cluster() + ".timer";
    return isActive(unit) || isActive("jobstats-ingest.service")
        ? Optional.empty()
        : Optional.of(enable("Turn on the backfill", unit, controller.isThisHost()));
  }

  List<SetupStep> targetsAndMetrics() {
    List<SetupStep> steps = new ArrayList<>();
    Stream.of(TARGETS, METRICS).flatMap(unit -> user(unit).stream()).forEach(steps::add);
    if (!isActive(TIMER)) {
      steps.add(
          enable(
              "Keep the targets in step with Slurm's nodes, by running `jobstats targets` every"
                  + " minute",
              TIMER,
              true));
    }
    if (!isActive(METRICS)) {
      steps.add(enable("Serve the metrics of the guard and the other timers", METRICS, true));
    }
    return steps;
  }

  boolean runsWebServer() {
    return isActive("jobstats-web.service") || isActive("jobstats-web.socket");
  }

  /** The units name the usual SlurmUser, whom a site may lack. */
  private Optional<SetupStep> user(String unit) {
    if (!property(unit, "User").equals("slurm") || !Getent.users(List.of("slurm")).isEmpty()) {
      return Optional.empty();
    }
    Path file = Path.of("/etc/systemd/system", unit + ".d", "slurm-user.conf");
    String text = "[Service]\nUser=" + controller.userName() + "\n";
    return Optional.of(
        SetupStep.of(
            "Write " + file + ", as there is no user slurm",
            text.strip(),
            true,
            () -> {
              host.write(file, text.getBytes(UTF_8), "rw-r--r--", Optional.empty());
              host.run("systemctl", "daemon-reload");
            }));
  }

  private SetupStep enable(String title, String unit, boolean here) {
    return SetupStep.of(
        title,
        "systemctl enable --now " + unit,
        here && property(unit, "LoadState").equals("loaded"),
        () -> host.run("systemctl", "enable", "--now", unit));
  }

  /** One that waits to be restarted has been turned on too. */
  private boolean isActive(String unit) {
    return Set.of("active", "activating").contains(property(unit, "ActiveState"));
  }

  private String property(String unit, String name) {
    return host.hasSystemd()
        ? host.run("systemctl", "show", "--property=" + name, "--value", unit).strip()
        : "";
  }
}
