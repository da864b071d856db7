package jobstats.cli.check;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import jobstats.core.config.Durations;
import jobstats.core.fault.Failure;

/** SlurmUser alone can leave jobs in the spool directory, and a worker takes them out. */
final class SpoolCheck implements Check {
  /** Beyond the time for which a worker waits for a job's data. */
  private static final Duration STALE = Duration.ofMinutes(10);

  @Override
  public List<CheckResult> run(Inspection inspection) {
    Controller controller = inspection.localController();
    Path spool = inspection.config().epilog().spoolDir();
    String fix = " Run: install -d -o " + controller.userName() + " -m 700 " + spool;
    if (!Files.isDirectory(spool)) {
      return List.of(CheckResult.fault("there is no directory " + spool + "." + fix));
    }
    FileRights rights = FileRights.of(spool);
    if ((rights.mode() & FileRights.WRITE) != 0) {
      return List.of(
          CheckResult.fault(
              "everyone can write to " + spool + ", so the epilog refuses it." + fix));
    }
    if (rights.denies(
        controller.userId(), FileRights.READ | FileRights.WRITE | FileRights.EXECUTE)) {
      return List.of(
          CheckResult.fault(controller.userName() + " cannot write to " + spool + "." + fix));
    }
    inspection.ownController();
    Duration patience = inspection.config().prometheus().settle().plus(STALE);
    long stale = olderThan(spool, inspection.site().clock().instant().minus(patience));
    return List.of(
        stale == 0
            ? CheckResult.pass(spool.toString())
            : CheckResult.warning(
                "%s has entries that have waited over %s (%s). "
                        .formatted(spool, Durations.format(patience), stale)
                    + "Run jobstats worker as %s, and read its log."
                        .formatted(controller.userName())));
  }

  private static long olderThan(Path spool, Instant limit) {
    try (Stream<Path> files = Files.list(spool)) {
      // An entry that the worker has just removed has the time 0.
      return files
          .filter(file -> file.toString().endsWith(".task") && Files.isRegularFile(file))
          .mapToLong(file -> file.toFile().lastModified())
          .filter(time -> time > 0 && time < limit.toEpochMilli())
          .count();
    } catch (IOException | UncheckedIOException e) {
      throw Failure.of("cannot list " + spool, e);
    }
  }
}
