package jobstats.core.summary;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;

/** What the metrics say of one job. */
public sealed interface Measurement {
  Job job();

  /**
   * The job ran for less than two sampling periods, and has no exact values.
   *
   * @param early whether jobstats-node may still serve them
   * @param fault why they could not be asked for
   */
  record TooShort(Job job, boolean early, Optional<Failure> fault) implements Measurement {
    public TooShort(Job job, boolean early) {
      this(job, early, Optional.empty());
    }
  }

  /** The server answered in full, and has nothing. */
  record NoData(Job job) implements Measurement {}

  /** Nothing is known, as the server failed or gave a partial answer. */
  record Failed(Job job, Failure cause) implements Measurement {}

  /** There are samples, though perhaps not all of them. */
  record Measured(Job job, Summary summary, Coverage coverage) implements Measurement {
    /**
     * Whether waiting can add nothing: the last samples are in, or late ones have had their time.
     */
    public boolean settled(Instant askedAt, Duration settle) {
      boolean late = !askedAt.isBefore(Instant.ofEpochSecond(job.end()).plus(settle));
      return coverage.reachesEnd() ? coverage.last() || late : coverage.nodesFinal() && late;
    }

    /** What is there, in words for a log. */
    public String extent() {
      String gpus =
          job.allocation().gpus() == 0
              ? ""
              : " and " + coverage.gpus() + " of " + job.allocation().gpus() + " GPUs";
      return coverage.nodes()
          + " of "
          + job.allocation().nodes()
          + " nodes"
          + gpus
          + " have samples near its end"
          + (coverage.seen() < Seen.ENOUGH
              ? ", and one has them for only " + (int) (100 * coverage.seen()) + "% of its time"
              : "")
          + (job.allocation().holdsFewerThan(coverage.gpus())
              ? ", so the GPU exporter puts its id on other jobs' GPUs"
              : "");
    }
  }
}
