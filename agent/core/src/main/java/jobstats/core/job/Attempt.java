package jobstats.core.job;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * One run of a job. A requeued job has several, and a resized one has a row for each size.
 *
 * @param job over all rows, with the largest allocation
 * @param rows oldest first
 */
public record Attempt(Job job, JobDetails details, List<Row> rows, SlurmCounts counts) {
  public static Attempt of(JobDetails details, List<Row> rows, SlurmCounts counts) {
    Job whole = rows.getFirst().job();
    for (Row row : rows.subList(1, rows.size())) {
      Job next = row.job();
      Job larger = next.allocation().cpus() > whole.allocation().cpus() ? next : whole;
      whole =
          new Job(
              whole.cluster(),
              whole.rawId(),
              whole.label(),
              whole.sluid(),
              whole.start(),
              next.end(),
              whole.suspended() + next.suspended(),
              next.running(),
              whole.resized(),
              larger.allocation(),
              larger.nodeList());
    }
    return new Attempt(whole, details, rows, counts);
  }

  /** The rows of one job, which are oldest first, by attempt. */
  public static List<List<Row>> group(List<Row> rows) {
    List<List<Row>> attempts = new ArrayList<>();
    for (Row row : rows) {
      if (attempts.isEmpty() || !row.job().resized()) {
        attempts.add(new ArrayList<>());
      }
      attempts.getLast().add(row);
    }
    return attempts;
  }

  public JobState state() {
    return rows.getLast().state();
  }

  /** The bytes that it held over all nodes, which can be more than it asked for. */
  public OptionalDouble memory() {
    return job.allocation().memory().isPresent()
        ? job.allocation().memory()
        : details.requestedMemory();
  }

  /** Each row by itself. */
  public Stream<Attempt> sizes() {
    return rows.stream()
        .map(row -> new Attempt(row.job(), details, List.of(row), SlurmCounts.NONE));
  }
}
