package jobstats.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.cli.check.Controller;
import jobstats.cli.check.OurEpilog;
import jobstats.core.config.Config;
import jobstats.core.slurm.Slurm;

/** Has slurmctld call our epilog, and still the site's own. */
record EpilogSetup(
    ThisHost host, Slurm slurm, Controller controller, Path slurmConf, Config config) {
  private static final Pattern LINE =
      Pattern.compile("(?im)^\\h*EpilogSlurmctld\\h*=\\h*([^\\s#]+)");

  List<SetupStep> steps() {
    List<SetupStep> steps = new ArrayList<>();
    boolean here = controller.isThisHost();
    Path spool = config.epilog().spoolDir();
    if (!Files.isDirectory(spool)) {
      String[] arguments = {"-d", "-o", controller.userName(), "-m", "700", spool.toString()};
      steps.add(
          SetupStep.of(
              "Make the spool directory on the controller",
              "install " + String.join(" ", arguments),
              here && ThisHost.mayWrite(spool),
              () -> host.run("install", arguments)));
    }
    List<String> present = controller.settings().all("EpilogSlurmctld");
    if (present.stream()
        .map(Path::of)
        .anyMatch(program -> Files.isReadable(program) && OurEpilog.isCalledBy(program))) {
      return steps;
    }
    // Only a Slurm that takes several has more than one.
    boolean chained = present.size() == 1;
    Path program =
        chained ? Path.of(config.where()).resolveSibling("epilog-slurmctld") : OurEpilog.program();
    String script =
        "#!/bin/sh\n%s\nexec %s \"$@\"\n"
            .formatted(quoted(OurEpilog.program().toString()), quoted(String.join("", present)));
    if (chained && !(Files.isReadable(program) && ThisHost.read(program).equals(script))) {
      steps.add(
          SetupStep.of(
              "Write " + program + ", with mode 755, to call the site's epilog after ours",
              script.strip(),
              here && ThisHost.mayWrite(program),
              () -> host.write(program, script.getBytes(UTF_8), "rwxr-xr-x", Optional.empty())));
    }
    steps.add(line(program, chained, here));
    return steps;
  }

  private SetupStep line(Path program, boolean replace, boolean here) {
    String line = "EpilogSlurmctld=" + program;
    String title =
        "Put this in "
            + slurmConf
            + (replace ? " in place of the present one" : "")
            + ", and run scontrol reconfigure";
    if (!here || !Files.isReadable(slurmConf) || !ThisHost.mayWrite(slurmConf)) {
      return SetupStep.byHand(title, line);
    }
    String text = ThisHost.read(slurmConf);
    Matcher old = LINE.matcher(text);
    boolean written =
        LINE.matcher(text).results().anyMatch(match -> match.group(1).equals(program.toString()));
    // The present line may be in a file that slurm.conf includes.
    if (replace && !written && !old.find()) {
      return SetupStep.byHand(title, line);
    }
    return SetupStep.of(
        title,
        line,
        true,
        () -> {
          if (!written) {
            String changed =
                replace
                    ? text.substring(0, old.start()) + line + text.substring(old.end())
                    : text + (text.endsWith("\n") ? "" : "\n") + line + "\n";
            host.write(
                slurmConf,
                changed.getBytes(StandardCharsets.ISO_8859_1),
                "rw-r--r--",
                Optional.empty());
          }
          slurm.command("scontrol", List.of("reconfigure")).run();
          host.log()
              .info(
                  "copy "
                      + slurmConf
                      + " to the nodes, unless they share it or fetch it from slurmctld.");
        });
  }

  private static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
