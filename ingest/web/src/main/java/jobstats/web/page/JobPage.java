package jobstats.web.page;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;
import jobstats.insight.assessment.SummaryLookup;
import jobstats.insight.notes.Note;
import jobstats.web.job.Tags;
import jobstats.web.review.Review;

/**
 * One attempt of a job.
 *
 * @param goesOn whether it was requeued
 * @param expired whether Prometheus is known to have no samples of it
 */
public record JobPage(
    Review review,
    boolean plots,
    long periodSeconds,
    boolean goesOn,
    boolean expired,
    List<Tags.Phase> phases) {
  private static final long RETRY_SECONDS = 20;

  /** After how long it asks to be fetched anew; 0 if nothing will change. */
  public long refreshSeconds() {
    if (review.measuring()) {
      return 2;
    }
    // The row of a resized job's next size reaches accounting after the end of the last.
    if (review.job().job().running() || review.job().attempt().state() == JobState.RESIZING) {
      return Math.max(2, periodSeconds);
    }
    return review.job().lacksSummaryAs(SummaryLookup.Cause.FAILED) ? RETRY_SECONDS : 0;
  }

  /** The array or the heterogeneous job of which it is a part. */
  public Optional<JobId> leader() {
    String label = review.job().job().label();
    return Optional.of(JobId.leaderOf(label)).filter(id -> !id.equals(label)).map(JobId::new);
  }

  /** Why the ended job can have no bundle. */
  public Optional<String> noBundle() {
    if (expired) {
      return Optional.of(
          review.job().summary().isPresent() ? "its samples have expired" : "it has no samples");
    }
    return Optional.of("its energy is unknown")
        .filter(_ -> !review.measuring() && review.job().bill().kwh().isEmpty());
  }

  /** The summary's nodes, by name. */
  public SortedMap<String, NodeUsage> nodes() {
    return new TreeMap<>(review.job().summary().map(Summary::nodes).orElse(Map.of()));
  }

  public Map<Symptom, Double> symptoms() {
    return review.job().summary().map(Summary::symptoms).orElse(Map.of());
  }

  /** A rule's link, unless following it would run a script. */
  public static Optional<String> link(Note note) {
    return note.link().filter(link -> link.matches("https?://\\S+"));
  }
}
