package jobstats.node.cgroup;

import java.io.File;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/**
 * Tells at once when a job's tasks end. Slurm removes the cgroup a moment later, so the next sample
 * would miss up to a second on every core.
 */
final class StepEnds {
  /** A job's further steps are left to the samples. */
  private static final int MOST_STEPS = 16;

  private final WatchService service;
  private final Map<WatchKey, File> jobs = new ConcurrentHashMap<>();

  /** {@code listener} gets the job's directory or that parent, on another thread. */
  StepEnds(Consumer<File> listener) throws IOException {
    service = FileSystems.getDefault().newWatchService();
    Thread.ofPlatform().name("step-ends").daemon().start(() -> listen(listener));
  }

  /** Watches the steps that the job has now. The kernel ends a watch with its directory. */
  void watch(JobCgroup cgroup) {
    File job = cgroup.directory();
    register(job, job, StandardWatchEventKinds.ENTRY_CREATE, StandardWatchEventKinds.ENTRY_DELETE);
    cgroup.steps().stream()
        .limit(MOST_STEPS)
        .forEach(
            step -> {
              // On v2, cgroup.events changes when the last task exits. On v1, the tasks'
              // directories go.
              File user = new File(job, step + "/user");
              register(
                  job,
                  new File(job, step),
                  StandardWatchEventKinds.ENTRY_CREATE,
                  StandardWatchEventKinds.ENTRY_DELETE);
              register(
                  job,
                  user,
                  StandardWatchEventKinds.ENTRY_MODIFY,
                  StandardWatchEventKinds.ENTRY_DELETE);
            });
  }

  /**
   * Also tells of each cgroup that is made in {@code parent}, as its step may last under a second.
   */
  void watchForJobs(File parent) {
    if (!jobs.containsValue(parent)) {
      register(parent, parent, StandardWatchEventKinds.ENTRY_CREATE);
    }
  }

  void forget(File job) {
    jobs.forEach(
        (key, owner) -> {
          if (owner.equals(job)) {
            key.cancel();
            jobs.remove(key);
          }
        });
  }

  private void register(File job, File directory, WatchEvent.Kind<?>... kinds) {
    try {
      jobs.put(directory.toPath().register(service, kinds), job);
    } catch (IOException _) {
      // It is gone, or the kernel has no more watches. The samples go on.
    }
  }

  private void listen(Consumer<File> listener) {
    try {
      while (true) {
        WatchKey key = service.take();
        File job = jobs.get(key);
        key.pollEvents();
        if (!key.reset()) {
          jobs.remove(key);
        }
        if (job != null) {
          listener.accept(job);
        }
      }
    } catch (InterruptedException | ClosedWatchServiceException | RejectedExecutionException _) {
      // The exporter is stopping.
    }
  }
}
