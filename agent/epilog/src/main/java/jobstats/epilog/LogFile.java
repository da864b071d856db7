package jobstats.epilog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;

/** A log that appends whole lines, and opens its file for each so that it can be rotated. */
record LogFile(Path file, String program, Log fallback) implements Log {

  static Log besides(Log log, Optional<Path> file, String program) {
    return file.map(path -> log.and(new LogFile(path, program, log))).orElse(log);
  }

  /**
   * The log file that a broken configuration names, so that the fault is told where it is looked
   * for.
   */
  static Optional<Path> namedIn(Path config) {
    try {
      return YamlFile.readSection(config, "epilog").get("log_file").optionalFile();
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  @Override
  public void write(Level level, String message) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    String source = program + "[" + ProcessHandle.current().pid() + "] ";
    String line =
        now + " " + source + level + " " + Printable.of(message.replace('\n', ' ')) + "\n";
    try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
      out.write(line.getBytes(UTF_8));
    } catch (IOException e) {
      fallback.warn("cannot write to epilog.log_file: " + Failure.reason(e));
    }
  }
}
