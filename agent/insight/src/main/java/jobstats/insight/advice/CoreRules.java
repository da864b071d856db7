package jobstats.insight.advice;

import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/**
 * How Slurm turns the CPUs that a job asks for into whole cores, on one kind of node.
 *
 * @param cpusPerCore what a core counts as
 * @param threads how many of them the job uses
 * @param corePerTask whether no two tasks share a core
 */
record CoreRules(int cpusPerCore, int threads, boolean corePerTask) {
  static CoreRules of(Request request, int cpusPerCore, boolean corePerTaskByDefault) {
    int tasksPerCore =
        request
            .count(Option.NTASKS_PER_CORE)
            .orElse(
                corePerTaskByDefault && !request.hint().equalsIgnoreCase("multithread") ? 1 : 0);
    return new CoreRules(
        cpusPerCore,
        Math.min(cpusPerCore, request.threadsPerCore().orElse(cpusPerCore)),
        tasksPerCore == 1);
  }

  /** The CPUs in the allocation. With two threads to a core, {@code -n3 -c3} gets 10. */
  int allocated(ResourceRequest asked) {
    return cores(asked) * cpusPerCore;
  }

  /** Those of them that the job can use, and that {@code --mem-per-cpu} is counted by. */
  int usable(ResourceRequest asked) {
    return cores(asked) * threads;
  }

  /** The same, of a number of allocated CPUs. */
  int usableOf(int allocated) {
    return Math.max(1, allocated / cpusPerCore * threads);
  }

  private int cores(ResourceRequest asked) {
    if (threads == 1) {
      return asked.cpus();
    }
    int parts = corePerTask ? asked.tasks() : asked.nodes();
    return asked.cpus() % (asked.tasks() * threads) == 0
        ? asked.cpus() / threads
        : parts * Math.ceilDiv(asked.cpus(), parts * threads);
  }
}
