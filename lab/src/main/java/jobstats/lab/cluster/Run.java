package jobstats.lab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import jobstats.core.fault.Failure;

/** A program that has ended, whatever its exit status. */
public record Run(List<String> command, int exit, String out, String err) {
  private static final Duration DEADLINE = Duration.ofMinutes(3);

  /** Runs {@code command} with no other environment than the given one. */
  public static Run of(List<String> command, Map<String, String> environment, String input) {
    try {
      // Files, because a daemon that the program leaves behind would hold a pipe open.
      Path in = Files.writeString(Files.createTempFile("jobstats", ".in"), input);
      Path out = Files.createTempFile("jobstats", ".out");
      Path err = Files.createTempFile("jobstats", ".err");
      try {
        ProcessBuilder builder =
            new ProcessBuilder(command)
                .redirectInput(in.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        if (!process.waitFor(DEADLINE)) {
          process.destroyForcibly();
          throw new Failure(
              command + " did not end within " + DEADLINE.toSeconds() + " s: " + text(err));
        }
        return new Run(command, process.exitValue(), text(out), text(err));
      } finally {
        for (Path file : List.of(in, out, err)) {
          Files.delete(file);
        }
      }
    } catch (IOException e) {
      throw Failure.of("cannot run " + command, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure(command + " was interrupted", e);
    }
  }

  /** The output of a program that has to have succeeded. */
  public String checked() {
    if (exit != 0) {
      throw new Failure(command + " failed with exit status " + exit + ": " + err + out);
    }
    return out;
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
