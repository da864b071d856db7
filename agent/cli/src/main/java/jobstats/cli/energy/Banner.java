package jobstats.cli.energy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jobstats.cli.command.Site;
import jobstats.cli.epilog.Hook;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.JobId;

/**
 * Slurm's TaskEpilog. After a batch script it writes a few lines to the job's output, and exits 0.
 */
public final class Banner {
  /** Under 2 s, as the program's start and exit count too. */
  private static final Duration DEADLINE = Duration.ofMillis(1800);

  /** What has not come by then is left out, so that the rest is printed in time. */
  private static final Duration PATIENCE = Duration.ofMillis(1500);

  private Banner() {}

  public static void run(List<String> arguments) {
    Map<String, String> environment = System.getenv();
    if (arguments.contains("--help") || arguments.contains("-h")) {
      System.out.println("Slurm runs this as TaskEpilog. See `jobstats banner --help`.");
    } else if (isWanted(environment)) {
      long until = System.nanoTime() + PATIENCE.toNanos();
      Hook hook = new Hook("jobstats-banner", DEADLINE);
      // Standard output leads nowhere in a TaskEpilog.
      PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
      hook.guard(
          () ->
              print(
                  new Site(
                      configOption(arguments), System.in, err, Log.SILENT, InstantSource.system()),
                  environment,
                  until));
    }
    Runtime.getRuntime().halt(0);
  }

  /** Slurm names every step but the batch step, for which some versions give its reserved id. */
  static boolean isWanted(Map<String, String> environment) {
    return Set.of("", "batch", "4294967291", "-5")
            .contains(environment.getOrDefault("SLURM_STEP_ID", ""))
        && Set.of("", "0").contains(environment.getOrDefault("ENERGYSKOPIUM_OFF", "").strip());
  }

  static void print(Site site, Map<String, String> environment, long untilNanos) {
    String id = environment.getOrDefault("SLURM_JOB_ID", "");
    if (id.isEmpty()) {
      throw new Failure(
          "SLURM_JOB_ID is not set. Slurm runs the banner as TaskEpilog; for a job that has ended,"
              + " use `jobstats energy ID`.");
    }
    if (BannerConfig.of(site.config()).enabled()) {
      site.out().print(new BannerText(site, untilNanos).of(new JobId(id)));
      site.out().flush();
    }
  }

  private static Optional<Path> configOption(List<String> arguments) {
    List<String> words =
        arguments.stream()
            .flatMap(
                word ->
                    Arrays.stream(word.startsWith("--") ? word.split("=", 2) : new String[] {word}))
            .toList();
    int at = words.indexOf("--config");
    return at >= 0 && at + 1 < words.size()
        ? Optional.of(Path.of(words.get(at + 1)))
        : Optional.empty();
  }
}
