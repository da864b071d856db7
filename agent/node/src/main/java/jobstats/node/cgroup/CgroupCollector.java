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
import java.util.function.Consumer;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.node.collect.Collector;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.Stint;

/** Each job's CPU time and memory. */
public final class CgroupCollector implements Collector {
  private final CgroupTree tree;
  private final Consumer<List<LiveJob>> listener;
  private final Optional<StepEnds> stepEnds;
  private final KernelFile file = new KernelFile();
  private final Map<File, WatchedJob> live = new HashMap<>();
  private final List<Stint> ended = new ArrayList<>();
  private final Set<File> stirred = ConcurrentHashMap.newKeySet();

  /** {@code listener} is told of the jobs that are there, after each sample. */
  public CgroupCollector(
      Path root,
      Executor ownThread,
      Consumer<List<LiveJob>> listener,
      InstantSource clock,
      Log log) {
    this.tree = new CgroupTree(root.toFile());
    this.listener = listener;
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
    Set<File> present = new HashSet<>();
    List<LiveJob> jobs = new ArrayList<>();
    for (CgroupTree.Found found : tree.jobs(nowMillis)) {
      File directory = found.cgroup().directory();
      WatchedJob job = live.get(directory);
      if (job == null || !job.sample(file, nowMillis, false)) {
        end(directory);
        job = new WatchedJob(found, nowMillis);
        live.put(directory, job);
        stepEnds.ifPresent(ends -> ends.watch(directory));
        job.sample(file, nowMillis, true);
      }
      present.add(directory);
      jobs.add(job.job());
    }
    if (live.size() > present.size()) {
      live.keySet().stream()
          .filter(directory -> !present.contains(directory))
          .toList()
          .forEach(this::end);
    }
    ended.removeIf(stint -> stint.isSpent(nowMillis));
    listener.accept(jobs);
  }

  @Override
  public void write(Exposition out, long nowMillis) {
    if (out.wants(Exposition.Part.CGROUP) || out.wants(Exposition.Part.OWN)) {
      live.values().forEach(job -> job.reopen(file));
      sample(nowMillis);
    }
    if (out.wants(Exposition.Part.CGROUP)) {
      live.values().forEach(job -> job.write(file, out));
    }
    if (out.wants(Exposition.Part.OWN)) {
      live.values().forEach(job -> job.stint().write(out));
      ended.forEach(stint -> stint.write(out));
    }
  }

  private void sampleNow(File directory, long nowMillis) {
    stirred.remove(directory);
    WatchedJob job = live.get(directory);
    if (job != null && job.sample(file, nowMillis, true)) {
      stepEnds.ifPresent(ends -> ends.watch(directory));
    }
  }

  private void end(File directory) {
    WatchedJob job = live.remove(directory);
    if (job != null) {
      job.end(file);
      ended.add(job.stint());
      stepEnds.ifPresent(ends -> ends.forget(directory));
    }
  }
}
