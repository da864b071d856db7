package jobstats.core.accounting;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.SlurmCounts;

/** Asks what Slurm counted in jobs' steps. Of an array, it asks for all tasks once. */
public final class CountsReader {
  private static final int MANY_TASKS = 50;

  private record Key(long rawId, long start) {
    Key(Job job) {
      this(job.rawId(), job.start());
    }
  }

  private final Function<String, JobRepository> clusters;
  private final Map<Key, SlurmCounts> known = new HashMap<>();

  public CountsReader(Function<String, JobRepository> clusters) {
    this.clusters = clusters;
  }

  /** Reads the counts of jobs of one cluster. */
  public synchronized void read(List<Job> jobs) {
    List<JobId> ids = new ArrayList<>();
    // By label, as the raw id of an array's last task stands for the whole array.
    jobs.stream()
        .filter(job -> known.putIfAbsent(new Key(job), SlurmCounts.NONE) == null)
        .collect(Collectors.groupingBy(job -> job.label().replaceFirst("_.*", "")))
        .forEach(
            (array, tasks) ->
                ids.addAll(
                    tasks.size() >= MANY_TASKS
                        ? List.of(new JobId(array))
                        : tasks.stream().map(task -> new JobId(task.label())).toList()));
    for (List<JobId> some : JobQuery.batches(ids::stream).toList()) {
      clusters
          .apply(jobs.getFirst().cluster())
          .attempts(JobQuery.of(JobScope.ALL).withIds(some), Set.of(Detail.COUNTS))
          .forEach(attempt -> known.put(new Key(attempt.job()), attempt.counts()));
    }
  }

  public synchronized SlurmCounts of(Job job) {
    return known.getOrDefault(new Key(job), SlurmCounts.NONE);
  }
}
