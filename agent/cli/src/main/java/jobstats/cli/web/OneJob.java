package jobstats.cli.web;

import java.util.List;
import java.util.Optional;
import jobstats.cli.command.WrongUse;
import jobstats.core.job.JobId;

/** The job that a command's first word names. */
final class OneJob {
  private OneJob() {}

  static Optional<String> in(List<String> words) {
    return words.stream().findFirst().map(word -> WrongUse.unless(() -> new JobId(word)).text());
  }

  /** The job's place in the API. */
  static String path(String id) {
    return "/jobs/" + id.replace("+", "%2B");
  }
}
