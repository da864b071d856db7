package jobstats.cli.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.Submission;
import jobstats.core.posix.Self;
import jobstats.core.process.Deadline;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Request;

/** Finds a job's script on disk, where most sites' accounting keeps none. */
public final class ScriptFile {
  /** A home directory can hang. */
  private static final Duration DEADLINE = Duration.ofSeconds(2);

  private ScriptFile() {}

  /**
   * Only a file of the caller's own, for a job of their own, that has not changed since it was
   * submitted.
   */
  public static Optional<BatchScript> of(Attempt job) {
    Submission submission = job.details().submission();
    try {
      return Request.scriptFile(submission)
          .flatMap(
              name ->
                  Deadline.after(DEADLINE)
                      .await(() -> read(Path.of(submission.directory()).resolve(name), job)));
    } catch (Failure | InvalidPathException _) {
      return Optional.empty();
    }
  }

  private static Optional<BatchScript> read(Path file, Attempt job) {
    try {
      Map<String, Object> facts = Files.readAttributes(file, "unix:uid,ctime,isRegularFile");
      boolean unchanged =
          facts.get("ctime") instanceof FileTime changed
              && changed.toMillis() / 1000 < job.details().submission().time();
      return unchanged
              && Objects.equals(facts.get("isRegularFile"), true)
              && Objects.equals(facts.get("uid"), (int) Self.uid())
              && Self.uid() == job.details().submission().uid()
          ? Optional.of(BatchScript.read(file))
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
