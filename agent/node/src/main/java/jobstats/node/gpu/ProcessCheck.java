package jobstats.node.gpu;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import jobstats.node.cgroup.LiveJob;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.NodeProblem;

/**
 * Holds Slurm's claims against the processes that the driver sees, and their cgroups.
 *
 * <p>Say that Slurm gave GPU 0 to job 7, and a process of job 7 is on GPU 1. Then GPU 1 has no
 * owner while that process is there, as its load is mixed. Nor has GPU 0 for the rest of the job,
 * unless a process of the job is seen on it too. A process outside any job, such as one of
 * Docker's, says nothing.
 */
public final class ProcessCheck {
  private static final long LOOK_MILLIS = 2000;

  private final File proc;
  private final KernelFile file = new KernelFile();

  /** By each GPU's key. */
  private final Map<String, Set<Long>> processes = new HashMap<>();

  private final Map<Long, Optional<LiveJob>> jobOfProcess = new HashMap<>();
  private final Map<LiveJob.Key, Set<String>> gpusSeenOn = new HashMap<>();
  private final Set<LiveJob.Key> strayed = new HashSet<>();
  private final Map<Gpu, Set<LiveJob>> visitors = new HashMap<>();
  private final Set<String> unclear = new TreeSet<>();
  private long lookedAt;

  public ProcessCheck(Path proc) {
    this.proc = proc.toFile();
  }

  /** The claims that the processes do not contradict. */
  GpuClaims confirmed(GpuClaims claims, List<Gpu> gpus, List<LiveJob> live, long nowMillis) {
    if (Math.abs(nowMillis - lookedAt) >= LOOK_MILLIS) {
      lookedAt = nowMillis;
      look(gpus, live);
    }
    Set<Gpu> mixed = new HashSet<>();
    forEachProcess(
        gpus,
        (gpu, job) -> {
          gpusSeenOn.computeIfAbsent(job.key(), _ -> new HashSet<>()).add(gpu.key());
          if (claims.denies(gpu, job)) {
            mixed.add(gpu);
            strayed.add(job.key());
          }
        });
    GpuClaims confirmed =
        claims.filter((gpu, holder) -> !mixed.contains(gpu) && !isElsewhere(holder, gpu));
    unclear.clear();
    gpus.stream()
        .filter(gpu -> confirmed.of(gpu).size() < claims.of(gpu).size())
        .forEach(gpu -> unclear.add(gpu.key()));
    visitors.clear();
    forEachProcess(
        gpus,
        (gpu, job) -> {
          if (!confirmed.gives(gpu, job)) {
            visitors.computeIfAbsent(gpu, _ -> new HashSet<>()).add(job);
          }
        });
    return confirmed;
  }

  /** The jobs that have a process on {@code gpu}, though it does not count as theirs. */
  Set<LiveJob> visitors(Gpu gpu) {
    return visitors.getOrDefault(gpu, Set.of());
  }

  void writeProblems(Exposition out) {
    if (!unclear.isEmpty()) {
      out.add(
          NodeProblem.GPU_OWNER_UNCLEAR,
          "GPU %s has no owner, as a job runs on a GPU that Slurm did not give it. Check gres.conf, and set ConstrainDevices=yes in cgroup.conf."
              .formatted(String.join(", ", unclear)));
    }
  }

  private boolean isElsewhere(Holder holder, Gpu gpu) {
    return holder
        .live()
        .map(LiveJob::key)
        .filter(strayed::contains)
        .filter(job -> !gpusSeenOn.getOrDefault(job, Set.of()).contains(gpu.key()))
        .isPresent();
  }

  private void forEachProcess(List<Gpu> gpus, BiConsumer<Gpu, LiveJob> action) {
    for (Gpu gpu : gpus) {
      processes.getOrDefault(gpu.key(), Set.of()).stream()
          .flatMap(pid -> jobOfProcess.getOrDefault(pid, Optional.empty()).stream())
          .forEach(job -> action.accept(gpu, job));
    }
  }

  private void look(List<Gpu> gpus, List<LiveJob> live) {
    Set<LiveJob.Key> keys = live.stream().map(LiveJob::key).collect(Collectors.toSet());
    gpusSeenOn.keySet().retainAll(keys);
    strayed.retainAll(keys);
    processes.clear();
    jobOfProcess.clear();
    for (Gpu gpu : gpus) {
      Set<Long> pids = gpu.processes();
      processes.put(gpu.key(), pids);
      pids.forEach(pid -> jobOfProcess.computeIfAbsent(pid, _ -> jobOf(pid, live)));
    }
  }

  private Optional<LiveJob> jobOf(long pid, List<LiveJob> live) {
    String cgroups = file.load(proc, pid + "/cgroup").text();
    return live.stream().filter(job -> job.isIn(cgroups)).findFirst();
  }
}
