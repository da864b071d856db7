package jobstats.insight.assessment;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.job.Attempt;
import jobstats.core.text.Figures;

/**
 * What the guard leaves in the SystemComment of an attempt that it has cancelled.
 *
 * @param start that of the attempt, as sacctmgr can name only the job
 */
public record GuardMark(long start, int idleGpus, long idleSeconds, String policy) {
  private static final Pattern FORM =
      Pattern.compile(
          "jobstats-guard:start=(\\d{1,12}):gpus=(\\d{1,9}):idle=(\\d{1,12}):policy=([\\w.-]+)");

  static Optional<GuardMark> of(Attempt attempt) {
    Matcher mark = FORM.matcher(attempt.details().ending().remark());
    if (!mark.find()) {
      return Optional.empty();
    }
    long start = Long.parseLong(mark.group(1));
    int gpus = Integer.parseInt(mark.group(2));
    return Optional.of(new GuardMark(start, gpus, Long.parseLong(mark.group(3)), mark.group(4)))
        .filter(_ -> start >= attempt.job().start() && start <= attempt.job().end());
  }

  public String comment() {
    return String.format(
        Locale.ROOT,
        "jobstats-guard:start=%d:gpus=%d:idle=%d:policy=%s",
        start,
        idleGpus,
        idleSeconds,
        policy);
  }

  String words() {
    return "cancelled by the guard (policy %s), as %s had been idle for %s"
        .formatted(policy, Figures.count(idleGpus, "GPU"), Figures.duration(idleSeconds));
  }
}
