package jobstats.core.slurm;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.SlurmCounts;

/** Asks sacct what Slurm counted in jobs' steps. Of an array, it asks for all tasks once. */
public final class CountsReader {
  private static final int MANY_TASKS = 50;

  private record Key(long rawId, long start) {
    Key(Job job) {
      this(job.rawId(), job.start());
    }
  }

  private final Slurm slurm;
  private final InstantSource clock;
  private final Map<Key, SlurmCounts> known = new HashMap<>();

  public CountsReader(Slurm slurm, InstantSource clock) {
    this.slurm = slurm;
    this.clock = clock;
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
    if (!ids.isEmpty()) {
      JobSource source = new JobSource(slurm, Optional.of(jobs.getFirst().cluster()), clock);
      try (Listing listing = source.named(ids, Field.withCounts(Field.BRIEF))) {
        listing.forEach(
            job ->
                job.attempts()
                    .forEach(attempt -> known.put(new Key(attempt.job()), attempt.counts())));
      }
    }
  }

  public synchronized SlurmCounts of(Job job) {
    return known.getOrDefault(new Key(job), SlurmCounts.NONE);
  }
}
