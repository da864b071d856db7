package jobstats.node.cgroup;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.node.collect.Collector;
import jobstats.node.collect.DescriptorCollector;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.NodeProblem;
import jobstats.node.traffic.JobTraffic;
import jobstats.node.traffic.NodeTraffic;

/**
 * Each job's CPU time and memory, with what the samplers have found of its programs and traffic.
 */
public final class CgroupCollector implements Collector {
  private final Path root;
  private final CgroupTree tree;
  private final BooleanSupplier slurmMakesNone;
  private final int mostHeldFiles = DescriptorCollector.spare();
  private final Consumer<List<LiveJob>> listener;
  private final Optional<StepEnds> stepEnds;
  private final ProcessSampler processes;
  private final NodeTraffic traffic;
  private final KernelFile file = new KernelFile();
  private final Map<File, WatchedJob> live = new HashMap<>();

  /** Those that have no cgroup now, and may get another with their next step. */
  private final Map<File, WatchedJob> paused = new HashMap<>();

  private final List<WatchedJob.Values> ended = new ArrayList<>();
  private final Set<File> stirred = ConcurrentHashMap.newKeySet();

  private boolean sawJob;
  private boolean listedBefore;
  private boolean cgroupsComeAndGo;

  private enum Occasion {
    SECOND,
    SCRAPE,
    NEW_CGROUP
  }

  /**
   * {@code listener} is told of the jobs that are there, after each sample. {@code slurmMakesNone}
   * tells whether Slurm is set up without cgroups.
   */
  public CgroupCollector(
      Path root,
      Executor ownThread,
      Consumer<List<LiveJob>> listener,
      BooleanSupplier slurmMakesNone,
      ProcessSampler processes,
      NodeTraffic traffic,
      InstantSource clock,
      Log log) {
    this.root = root;
    this.slurmMakesNone = slurmMakesNone;
    this.tree = new CgroupTree(root.toFile());
    this.listener = listener;
    this.processes = processes;
    this.traffic = traffic;
    Optional<StepEnds> ends = Optional.empty();
    try {
      ends =
          Optional.of(
              new StepEnds(
                  job -> {
                    if (stirred.add(job)) {
                      ownThread.execute(() -> sampleNow(job, clock.millis()));
                    }
                  }));
    } catch (IOException e) {
      log.warn("a job's last second can be missed, as inotify failed: " + Failure.reason(e));
    }
    this.stepEnds = ends;
  }

  @Override
  public void sample(long nowMillis) {
    sample(nowMillis, Occasion.SECOND);
  }

  private void sample(long nowMillis, Occasion occasion) {
    Set<File> present = HashSet.newHashSet(live.size());
    List<LiveJob> jobs = new ArrayList<>();
    List<JobTraffic> shares = new ArrayList<>();
    for (CgroupTree.Found found : listed(nowMillis)) {
      File directory = found.cgroup().directory();
      WatchedJob job = live.get(directory);
      boolean due = occasion != Occasion.NEW_CGROUP || job == null || job.comesAndGoes();
      if (due && (job == null || !job.sample(file, nowMillis, false))) {
        end(directory);
        begin(found, nowMillis);
        job = live.get(directory);
      }
      if (job != null && present.add(directory)) {
        jobs.add(job.job());
        shares.add(job.traffic());
        cgroupsComeAndGo |= job.comesAndGoes();
      }
    }
    listedBefore = true;
    if (live.size() > present.size()) {
      live.keySet().stream()
          .filter(directory -> !present.contains(directory))
          .toList()
          .forEach(this::end);
    }
    for (WatchedJob job : List.copyOf(paused.values())) {
      job.counters().pause(nowMillis);
      if (job.counters().isSpent(nowMillis)) {
        retire(job);
      }
    }
    ended.removeIf(values -> values.counters().isSpent(nowMillis));
    if (cgroupsComeAndGo) {
      stepEnds.ifPresent(ends -> tree.parents().forEach(ends::watchForJobs));
    }
    listener.accept(jobs);
    traffic.saw(shares, occasion == Occasion.SCRAPE);
  }

  /** A listing can leave out one cgroup while another is being removed. */
  private List<CgroupTree.Found> listed(long nowMillis) {
    List<CgroupTree.Found> listed = tree.jobs(nowMillis);
    if (listed.stream().filter(found -> live.containsKey(found.cgroup().directory())).count()
        < live.size()) {
      Set<CgroupTree.Found> known = new HashSet<>(listed);
      live.values().stream()
          .map(WatchedJob::found)
          .filter(found -> !known.contains(found) && found.cgroup().directory().exists())
          .forEach(listed::add);
    }
    return listed;
  }

  private void begin(CgroupTree.Found found, long nowMillis) {
    File directory = found.cgroup().directory();
    stepEnds.ifPresent(ends -> ends.watch(found.cgroup()));
    WatchedJob job = paused.get(directory);
    LiveJob.Steps steps =
        job == null ? LiveJob.Steps.NONE : LiveJob.Steps.of(found.cgroup().steps());
    if (job != null && steps == LiveJob.Steps.NONE) {
      // Its first step will tell whether it is of the same attempt.
      return;
    }
    if (job != null && steps == LiveJob.Steps.PASSING && job.counters().canResume(nowMillis)) {
      paused.remove(directory);
      job.resume(file, nowMillis);
    } else {
      if (job != null) {
        retire(job);
      }
      job = new WatchedJob(found, processes.proc(), mostHeldFiles, listedBefore, nowMillis);
      processes.watch(job.processes());
    }
    live.put(directory, job);
    sawJob = true;
    job.sample(file, nowMillis, true);
  }

  @Override
  public void write(Exposition out, long nowMillis) {
    if (out.wants(Exposition.Part.CGROUP) || out.wants(Exposition.Part.OWN)) {
      live.values().forEach(job -> job.reopen(file));
      sample(nowMillis, Occasion.SCRAPE);
    }
    if (out.wants(Exposition.Part.CGROUP)) {
      live.values().forEach(job -> job.write(file, out));
    }
    if (out.wants(Exposition.Part.OWN)) {
      traffic.write(out);
      live.values().forEach(job -> job.values().write(out));
      live.values().forEach(job -> job.writeNumber(out));
      paused.values().forEach(job -> job.values().write(out));
      ended.forEach(values -> values.write(out));
    }
    whyNoFigures().ifPresent(detail -> out.add(NodeProblem.NO_JOB_CGROUPS, detail));
  }

  private Optional<String> whyNoFigures() {
    if (!sawJob && slurmMakesNone.getAsBoolean()) {
      return Optional.of(
          "Slurm gives jobs no cgroups. Set ProctrackType=proctrack/cgroup and"
              + " JobAcctGatherType=jobacct_gather/cgroup in slurm.conf.");
    }
    if (!tree.hasPlaceForJobs()) {
      return Optional.of(
          "Slurm has no cgroups under " + root + ". Start slurmd, or check --cgroup-root.");
    }
    return Optional.of(
            "A job's cgroup shows no CPU time or no memory. Set"
                + " JobAcctGatherType=jobacct_gather/cgroup, and enable the memory controller.")
        .filter(_ -> live.values().stream().anyMatch(WatchedJob::isUnreadable));
  }

  private void sampleNow(File directory, long nowMillis) {
    stirred.remove(directory);
    WatchedJob job = live.get(directory);
    if (job != null && job.sample(file, nowMillis, true)) {
      stepEnds.ifPresent(ends -> ends.watch(job.found().cgroup()));
    } else if (cgroupsComeAndGo) {
      sample(nowMillis, Occasion.NEW_CGROUP);
    }
  }

  private void end(File directory) {
    WatchedJob job = live.remove(directory);
    if (job != null) {
      job.end(file);
      stepEnds.ifPresent(ends -> ends.forget(directory));
      if (job.comesAndGoes()) {
        paused.put(directory, job);
      } else {
        retire(job);
      }
    }
  }

  /** No further cgroup will count for it. */
  private void retire(WatchedJob job) {
    File directory = job.found().cgroup().directory();
    paused.remove(directory);
    file.release(directory);
    processes.forget(job.processes());
    ended.add(job.values());
  }
}
