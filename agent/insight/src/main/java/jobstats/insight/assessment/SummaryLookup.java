package jobstats.insight.assessment;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.summary.Summary;

/** A summary, or the reason for having none. */
public sealed interface SummaryLookup {
  /**
   * There is a summary.
   *
   * @param document as it is stored, or would be
   * @param summary put right by what Slurm knows of the job
   * @param stored empty if it has just been measured
   */
  record Found(Json.Obj document, Summary summary, Optional<Js1> stored) implements SummaryLookup {}

  /** There is none. {@code detail} is the message of the failure, if there was one. */
  record Missing(Cause cause, String detail) implements SummaryLookup {
    Missing(Cause cause) {
      this(cause, "");
    }
  }

  /** Why there is none. */
  enum Cause {
    NOT_STORED,
    /** The site has no Prometheus. */
    NOT_MONITORED,
    TOO_SHORT,
    NO_DATA,
    CORRUPT,
    FAILED
  }

  /**
   * The jobs of which Prometheus may know more. Data can have come since one was found to have
   * none.
   */
  static List<Job> worthMeasuring(List<Row> rows, Map<Job, SummaryLookup> found) {
    return rows.stream()
        .map(Row::job)
        .filter(
            job ->
                found.getOrDefault(job, new Missing(Cause.NOT_STORED)) instanceof Missing missing
                    && missing.cause() != Cause.TOO_SHORT)
        .toList();
  }

  /** The summary, if it has a node. */
  default Optional<Summary> withNodes() {
    return this instanceof Found found && !found.summary().nodes().isEmpty()
        ? Optional.of(found.summary())
        : Optional.empty();
  }

  /** That of a whole attempt, given those of its rows. */
  static SummaryLookup of(Attempt attempt, Map<Job, SummaryLookup> byRow) {
    if (attempt.rows().size() == 1) {
      return Objects.requireNonNull(byRow.get(attempt.job()));
    }
    List<SummaryLookup> own =
        attempt.rows().stream().map(row -> Objects.requireNonNull(byRow.get(row.job()))).toList();
    List<Summary> summaries = own.stream().flatMap(one -> one.withNodes().stream()).toList();
    if (summaries.isEmpty()) {
      return own.getLast();
    }
    Summary whole = Summaries.joined(attempt.job(), summaries);
    return new Found(SummaryJson.write(whole), whole, Optional.empty());
  }
}
