package jobstats.node.gpu;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import jobstats.node.cgroup.LiveJob;

/**
 * Whose each GPU is at one moment. A GPU that is not in {@code holders} has no owner.
 *
 * @param undecided the jobs of which Slurm has yet to answer
 * @param listed whether slurmd's list of devices is known
 */
record GpuClaims(Map<Gpu, List<Holder>> holders, Set<LiveJob.Key> undecided, boolean listed) {
  static final GpuClaims NONE = new GpuClaims(Map.of(), Set.of(), false);

  List<Holder> of(Gpu gpu) {
    return holders.getOrDefault(gpu, List.of());
  }

  boolean gives(Gpu gpu, LiveJob job) {
    return of(gpu).stream().anyMatch(holder -> holder.is(job));
  }

  /** Whether it is certain that Slurm has not given {@code gpu} to {@code job}. */
  boolean denies(Gpu gpu, LiveJob job) {
    return listed && !undecided.contains(job.key()) && !gives(gpu, job);
  }

  /** Only the claims that {@code stays} accepts. */
  GpuClaims filter(BiPredicate<Gpu, Holder> stays) {
    Map<Gpu, List<Holder>> kept = new HashMap<>();
    holders.forEach(
        (gpu, all) -> kept.put(gpu, all.stream().filter(one -> stays.test(gpu, one)).toList()));
    return new GpuClaims(kept, undecided, listed);
  }
}
