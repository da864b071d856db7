package jobstats.insight.advice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobRecord;
import jobstats.insight.workload.Workload;
import jobstats.insight.workload.WorkloadJobs;
import jobstats.insight.workload.Workloads;

/**
 * How advice on time would have fared for each user, over all their workloads. Somebody whose run
 * times have leapt under one name is likely to do so under another. Advice that was held back
 * counts too, so that a record can mend.
 */
public final class TrackRecord {
  /** How long a kill counts. */
  static final Duration SPAN = WorkloadJobs.WIDE_REACH;

  /** It needs no summary. */
  static final Set<Detail> DETAILS = Detail.plus(Workloads.DETAILS, Detail.ALLOCATION);

  /** When each outcome became known, in ascending order. */
  @SuppressWarnings("ArrayRecordComponent") // They are searched, and never compared.
  private record Outcomes(long[] all, long[] kills) {}

  private final Map<Long, Map<Workload, List<PastRun>>> runs = new HashMap<>();
  private final Map<ResourceRequest, ResourceRequest> sizes = new HashMap<>();
  private final Map<Long, Outcomes> outcomes = new HashMap<>();

  /** All jobs are added before the first question. */
  void add(Workload workload, JobRecord job) {
    List<PastRun> own =
        runs.computeIfAbsent(workload.uid(), _ -> new HashMap<>())
            .computeIfAbsent(workload, _ -> new ArrayList<>());
    job.attempts().forEach(attempt -> own.add(PastRun.of(attempt).sharing(sizes)));
  }

  /** What was known at the second {@code time}. */
  public synchronized Kills of(long uid, long time) {
    Outcomes own = outcomes.computeIfAbsent(uid, this::replay);
    long from = time - SPAN.toSeconds();
    return new Kills(
        upTo(own.kills(), time) - upTo(own.kills(), from),
        upTo(own.all(), time) - upTo(own.all(), from));
  }

  private Outcomes replay(long uid) {
    LongStream.Builder all = LongStream.builder();
    LongStream.Builder kills = LongStream.builder();
    for (List<PastRun> own : runs.getOrDefault(uid, Map.of()).values()) {
      for (Backtest.Trial trial : Backtest.replay(own)) {
        PastRun run = trial.run();
        // A run that reached its own limit counts too: it would have lost the work in between.
        trial
            .seconds()
            .ifPresent(
                limit -> {
                  all.add(run.seconds() > limit ? run.start() + limit : run.end());
                  if (run.seconds() > limit) {
                    kills.add(run.start() + limit);
                  }
                });
      }
    }
    return new Outcomes(all.build().sorted().toArray(), kills.build().sorted().toArray());
  }

  /** How many of the times are no later than {@code time}. */
  private static long upTo(long[] ascending, long time) {
    int low = 0;
    for (int high = ascending.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (ascending[middle] <= time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
