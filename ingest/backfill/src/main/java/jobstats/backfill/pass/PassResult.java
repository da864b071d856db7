package jobstats.backfill.pass;

import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.backfill.goal.JobOutcome;
import jobstats.backfill.scan.Candidate;

/** What a pass did in one cluster, and what it left undone. */
public final class PassResult {
  private final String cluster;
  private final Map<JobOutcome, Long> counts = new EnumMap<>(JobOutcome.class);
  private final Set<Long> missing = new HashSet<>();
  private long oldestMissing = Long.MAX_VALUE;
  private Optional<String> fault = Optional.empty();

  public PassResult(String cluster) {
    this.cluster = cluster;
  }

  public String cluster() {
    return cluster;
  }

  public void add(JobOutcome outcome) {
    counts.merge(outcome, 1L, Long::sum);
  }

  public long count(JobOutcome outcome) {
    return counts.getOrDefault(outcome, 0L);
  }

  /** Notes a row that still lacks its summary. */
  public void miss(Candidate row) {
    missing.add(row.key());
    oldestMissing = Math.min(oldestMissing, row.end());
  }

  public int backlog() {
    return missing.size();
  }

  public Duration oldestMissing(Instant now) {
    return Duration.ofSeconds(
        missing.isEmpty() ? 0 : Math.max(0, now.getEpochSecond() - oldestMissing));
  }

  /** Notes a fault that is not one job's own. */
  public void breakDown(String reason) {
    fault = fault.or(() -> Optional.of(reason));
  }

  public Optional<String> fault() {
    return fault;
  }

  public boolean isEmpty() {
    return counts.isEmpty();
  }

  public boolean succeeded() {
    return fault.isEmpty() && count(JobOutcome.FAILED) == 0;
  }

  /** The counts of {@code always}, and any other that is not 0. */
  public String line(List<JobOutcome> always) {
    return cluster
        + ": "
        + Stream.concat(always.stream(), counts.keySet().stream())
            .distinct()
            .map(outcome -> count(outcome) + " " + outcome.words())
            .collect(Collectors.joining(", "));
  }
}
