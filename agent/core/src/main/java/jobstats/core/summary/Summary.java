package jobstats.core.summary;

import java.util.Map;
import jobstats.core.job.Job;

/**
 * What one job used.
 *
 * @param seconds the job's end less its start
 * @param suspended those of them in which it did not run, and which its GPUs' means leave out
 */
public record Summary(
    Map<String, NodeUsage> nodes,
    long seconds,
    long suspended,
    int gpus,
    Seen seen,
    Map<Symptom, Double> symptoms,
    IdleEnd idle,
    Activity activity) {
  public Summary(
      Map<String, NodeUsage> nodes,
      long seconds,
      long suspended,
      int gpus,
      Seen seen,
      Map<Symptom, Double> symptoms,
      IdleEnd idle) {
    this(nodes, seconds, suspended, gpus, seen, symptoms, idle, Activity.NONE);
  }

  public Summary(Map<String, NodeUsage> nodes, long seconds, long suspended, int gpus, Seen seen) {
    this(nodes, seconds, suspended, gpus, seen, Map.of(), IdleEnd.NONE);
  }

  /** Of a job that was not measured. */
  public static Summary empty(Job job) {
    return new Summary(Map.of(), job.span(), 0, job.allocation().gpus(), Seen.ALL);
  }

  /** What a node's CPU time is to be divided by. */
  public double countedSeconds(String node) {
    return seen.cpuSeconds().getOrDefault(node, (double) (seconds - suspended));
  }

  public Summary withNodes(Map<String, NodeUsage> others) {
    return new Summary(others, seconds, suspended, gpus, seen, symptoms, idle, activity);
  }

  /** How many GPUs have figures. */
  public int gpusSeen() {
    int count = 0;
    for (NodeUsage node : nodes.values()) {
      count += node.gpus().size();
    }
    return count;
  }
}
