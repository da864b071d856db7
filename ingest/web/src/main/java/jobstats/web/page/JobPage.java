package jobstats.web.page;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;
import jobstats.insight.notes.Note;
import jobstats.web.job.Tags;
import jobstats.web.review.Review;

/**
 * One job. It asks to be reloaded after {@code refreshSeconds}, unless that is 0.
 *
 * @param goesOn whether it was requeued
 * @param expired whether Prometheus is known to have no samples of it
 */
public record JobPage(
    Review review,
    long refreshSeconds,
    boolean plots,
    long periodSeconds,
    boolean goesOn,
    boolean expired,
    List<Tags.Phase> phases) {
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
