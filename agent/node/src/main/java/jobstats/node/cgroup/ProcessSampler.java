package jobstats.node.cgroup;

import java.io.File;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Looks at the jobs' processes in turn, at a cost that does not grow with their number: on a full
 * node each job waits longer. It needs a thread of its own, as a process that starts a program from
 * a hung file system can hold up a reader of its files.
 */
public final class ProcessSampler {
  private static final int FILES_PER_SAMPLE = 80;

  private final File proc;
  private final ProcessFiles files;
  private final Set<JobProcesses> jobs = ConcurrentHashMap.newKeySet();
  private int credit;

  public ProcessSampler(Path proc) {
    this.proc = proc.toFile();
    files = new ProcessFiles(this.proc);
  }

  File proc() {
    return proc;
  }

  /** About once a second. A look that costs more than is left is paid off by the next samples. */
  public void sample(long nowMillis) {
    credit = Math.min(0, credit) + FILES_PER_SAMPLE;
    while (credit > 0) {
      Optional<JobProcesses> next =
          jobs.stream()
              .max(Comparator.comparingDouble(job -> job.urgency(nowMillis)))
              .filter(job -> job.urgency(nowMillis) >= 1);
      if (next.isEmpty()) {
        return;
      }
      next.get().look(files, nowMillis);
      credit -= files.takeCost();
    }
  }

  void watch(JobProcesses job) {
    jobs.add(job);
  }

  void forget(JobProcesses job) {
    jobs.remove(job);
  }
}
