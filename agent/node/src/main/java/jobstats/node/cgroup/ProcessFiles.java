package jobstats.node.cgroup;

import java.io.File;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.KernelLines;

/**
 * Reads the files of jobs' processes, and counts what that costs. None of them needs a capability.
 */
final class ProcessFiles {
  /** A process's threads are judged by so many of them. */
  private static final int MOST_THREADS = 32;

  private static final int MOST_DEPTH = 5;

  /** Listing a directory costs about as much as reading so many files. */
  private static final int LISTING_COST = 2;

  private final File proc;
  private final KernelFile file = new KernelFile();
  private final KernelLines lines = new KernelLines();
  private int cost;
  private int turn;

  ProcessFiles(File proc) {
    this.proc = proc;
  }

  /** The cost since this was last asked, in files. */
  int takeCost() {
    int taken = cost;
    cost = 0;
    return taken;
  }

  double cpuSeconds(JobCgroup job) {
    cost++;
    return job.cpuSeconds(file);
  }

  double waitSeconds(JobCgroup job) {
    cost++;
    return job.waitSeconds(file, "cpu");
  }

  /** The first {@code most} of the job's processes. On cgroup v2, slurmstepd is not among them. */
  Set<Integer> processes(JobCgroup job, int most) {
    Set<Integer> pids = new HashSet<>();
    cost += LISTING_COST;
    for (String step : job.steps()) {
      if (pids.size() < most) {
        walk(
            job.tasksOf(step),
            0,
            pid -> {
              if (pids.size() < most) {
                pids.add(pid);
              }
            });
      }
    }
    return pids;
  }

  Optional<ProcessStat> stat(int pid) {
    return stat(new File(proc, pid + "/stat"));
  }

  /** How many of its threads run or wait for a core. */
  double runningThreads(int pid, ProcessStat process) {
    if (process.threads() <= 1) {
      return process.running() ? 1 : 0;
    }
    File tasks = new File(proc, pid + "/task");
    List<String> threads = KernelFile.namesIn(tasks);
    cost += LISTING_COST + threads.size() / MOST_THREADS;
    int asked = Math.min(MOST_THREADS, threads.size());
    int running = 0;
    turn++;
    for (int i = 0; i < asked; i++) {
      String thread = threads.get(Math.floorMod(turn + i * threads.size() / asked, threads.size()));
      running +=
          stat(new File(tasks, thread + "/stat")).filter(ProcessStat::running).isPresent() ? 1 : 0;
    }
    return running == 0 ? 0 : (double) running * threads.size() / asked;
  }

  /**
   * The bytes of huge pages that the processes have mapped. Those that they share would count once
   * for each, so it is at most what the node has in use.
   */
  double hugePageBytes(Set<Integer> pids) {
    double[] node = new double[3];
    cost++;
    lines.forEach(
        new File(proc, "meminfo"),
        line -> {
          node[0] += line.is(0, "Hugetlb:") ? line.number(1) : 0;
          node[1] += line.is(0, "HugePages_Free:") ? line.number(1) : 0;
          node[2] += line.is(0, "Hugepagesize:") ? line.number(1) : 0;
        });
    double inUse = node[0] - node[1] * node[2];
    double mapped = 0;
    for (int pid : pids) {
      if (mapped < inUse) {
        cost += 2;
        double own = lines.field(new File(proc, pid + "/status"), "HugetlbPages:");
        mapped += own > 0 ? own : 0;
      }
    }
    return mapped > 0 ? 1024 * Math.min(mapped, inUse) : 0;
  }

  private Optional<ProcessStat> stat(File stat) {
    cost++;
    return ProcessStat.parse(file.load(stat).text());
  }

  /**
   * A task's cgroup is searched further only if it is empty, as when a container has made its own.
   */
  private void walk(File cgroup, int depth, IntConsumer action) {
    boolean[] any = {false};
    cost++;
    lines.forEach(
        new File(cgroup, "cgroup.procs"),
        line -> {
          if (line.number(0) > 0) {
            any[0] = true;
            action.accept((int) line.number(0));
          }
        });
    if (depth == 0 || (!any[0] && depth < MOST_DEPTH)) {
      cost += LISTING_COST;
      for (String name : KernelFile.namesIn(cgroup)) {
        if (isCgroup(name)) {
          walk(new File(cgroup, name), depth + 1, action);
        }
      }
    }
  }

  private static boolean isCgroup(String name) {
    return name.indexOf('.') < 0
        ? !name.equals("tasks") && !name.equals("notify_on_release")
        : name.endsWith(".scope") || name.endsWith(".slice");
  }
}
