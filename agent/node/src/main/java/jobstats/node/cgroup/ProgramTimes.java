package jobstats.node.cgroup;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import jobstats.core.fault.Printable;

/**
 * The CPU time of one job's programs, from looks at its processes.
 *
 * <p>A program gets only what its own processes were seen to gain. What a process used after the
 * last look at it goes to nobody: not to its parent, which the kernel credits with it, and not to a
 * program that it has become.
 */
final class ProgramTimes {
  private static final int MOST_NAMES = 128;

  /** {@code cores} is what it kept busy since the look before. */
  private record Seen(ProcessStat stat, double cores) {}

  private final Map<String, Double> byName = new HashMap<>();
  private Map<Integer, Seen> processes = Map.of();

  /** A new process that started before this had been missed, and may have been counted already. */
  private long newestStart;

  private boolean primed;
  private double explainedSeconds;

  /** The past of a job that was there before the exporter may have been served already. */
  ProgramTimes(boolean sawStart) {
    primed = sawStart;
  }

  /** Whether the process has worked since the last look, or works now. */
  boolean isActive(int pid, ProcessStat stat) {
    Seen before = processes.get(pid);
    return stat.running() || before == null || stat.cpuSeconds() != before.stat().cpuSeconds();
  }

  /** Books a look that comes {@code seconds} after the one before. */
  void book(Map<Integer, ProcessStat> look, double seconds) {
    Map<Integer, Seen> now = HashMap.newHashMap(look.size());
    look.forEach((pid, stat) -> now.put(pid, new Seen(stat, gain(pid, stat) / seconds)));
    processes.forEach(
        (pid, before) -> {
          ProcessStat stat = look.get(pid);
          if (stat == null || stat.started() != before.stat().started()) {
            // It may have gone on as before until a moment ago.
            explainedSeconds += before.cores() * seconds;
          }
        });
    processes = now;
    look.values().forEach(stat -> newestStart = Math.max(newestStart, stat.started()));
    primed = true;
  }

  /** The most of the job's CPU time that the processes which were seen can account for. */
  double explainedSeconds() {
    return explainedSeconds;
  }

  /** By names that are safe to show. */
  Map<String, Double> byName() {
    return byName;
  }

  private double gain(int pid, ProcessStat stat) {
    Optional<ProcessStat> before =
        Optional.ofNullable(processes.get(pid))
            .map(Seen::stat)
            .filter(earlier -> earlier.started() == stat.started());
    double gain = stat.cpuSeconds() - before.map(ProcessStat::cpuSeconds).orElse(0.0);
    if (!primed || gain <= 0) {
      return 0;
    }
    explainedSeconds += gain;
    if (before
        .map(earlier -> earlier.name().equals(stat.name()))
        .orElse(stat.started() >= newestStart)) {
      add(stat.name().isBlank() ? "(no name)" : Printable.of(stat.name()), gain);
    }
    return gain;
  }

  private void add(String name, double seconds) {
    if (byName.size() >= MOST_NAMES && !byName.containsKey(name)) {
      byName.remove(Collections.min(byName.entrySet(), Map.Entry.comparingByValue()).getKey());
    }
    byName.merge(name, seconds, Double::sum);
  }
}
