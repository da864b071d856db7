package jobstats.cli.ledger;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import jobstats.cli.command.Site;
import jobstats.core.config.Durations;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobId;
import jobstats.energy.ledger.QueuedJob;

/** Runs sbatch with the caller's environment and standard error. */
record Sbatch(Site site) {
  /** sbatch itself keeps trying for some minutes while the controller's queue is full. */
  private static final Duration DEADLINE = Duration.ofMinutes(10);

  private static final Pattern SUBMITTED =
      Pattern.compile(
          "(?m)^(?:Submitted batch job )?([1-9]\\d{0,9})(?:(?:;| on cluster )(\\S+))?$");

  /** With --wait, sbatch fails if the job does. Its output still has the job's id. */
  record Result(boolean succeeded, String output) {
    Optional<QueuedJob> job(Optional<String> cpuProfile) {
      return SUBMITTED
          .matcher(output)
          .results()
          .findFirst()
          .map(
              line ->
                  new QueuedJob(
                      new JobId(line.group(1)), Optional.ofNullable(line.group(2)), cpuProfile));
    }
  }

  /** {@code waits} lifts the deadline, for --wait. */
  Result run(List<String> arguments, byte[] input, boolean waits) {
    ProcessBuilder builder =
        new ProcessBuilder(site.slurm().command("sbatch", arguments).arguments())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    site.config()
        .slurm()
        .conf()
        .ifPresent(conf -> builder.environment().put("SLURM_CONF", conf.toString()));
    try {
      Process process = builder.start();
      Thread.ofPlatform().daemon().start(() -> feed(process, input));
      if (waits) {
        process.waitFor();
      } else if (!process.waitFor(DEADLINE)) {
        process.destroyForcibly();
        throw new Failure(
            "sbatch did not finish within "
                + Durations.format(DEADLINE)
                + ". See with squeue whether the job was submitted.");
      }
      return new Result(
          process.exitValue() == 0,
          new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw Failure.of("cannot run sbatch", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("stopped while waiting for sbatch", e);
    }
  }

  private static void feed(Process process, byte[] input) {
    try (OutputStream stdin = process.getOutputStream()) {
      stdin.write(input);
    } catch (IOException _) {
      // sbatch stopped reading, and has said why.
    }
  }
}
