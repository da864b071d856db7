package jobstats.node.cgroup;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jobstats.core.series.NodeMetric;
import jobstats.node.collect.JobCounters;

/**
 * What runs in one job. {@link ProcessSampler}'s thread looks at it, and that of the cgroups takes
 * the findings.
 */
final class JobProcesses {
  private static final int MOST_PROCESSES = 8192;

  /** So many programs are served at once, and so many in all before the job's final values. */
  private static final int MOST_SERVED = 4;

  private static final int MOST_EVER_SERVED = 12;

  /** A job whose cgroup comes and goes has final values after each step. */
  private static final int MOST_WITH_FINAL_VALUES = 64;

  /** A program is served from this share of the job's CPU time on, and from a second. */
  private static final double LEAST_SHARE = 0.02;

  /** Some time is always unexplained, so short-lived processes need more. */
  private static final double LEAST_SHORT_LIVED_SHARE = 0.1;

  private static final double LEAST_SHORT_LIVED_SECONDS = 5;

  /** With less CPU time since the last look, the job rests and is not looked at. */
  private static final double RESTING_SECONDS = 0.02;

  /** While its threads wait for a core for less than this share of the time, none is waiting. */
  private static final double LEAST_WAIT_SHARE = 0.02;

  /**
   * As of the last look.
   *
   * @param programs the busiest first
   * @param threadsPerCore the running threads for each core that it kept busy, of late
   */
  private record Findings(
      List<Map.Entry<String, Double>> programs,
      double cpuSeconds,
      double threadSeconds,
      double threadsPerCore,
      double hugePageBytes) {}

  private final JobCgroup cgroup;
  private final long since;
  private volatile Findings findings;
  private volatile double slurmSeconds;
  private volatile double carriedSeconds;

  // Only the cgroups' thread uses this.
  private final Set<String> everServed = new HashSet<>();

  // Only the sampler's thread uses the rest.
  private final ProgramTimes times;
  private long lookedAt;
  private double waitSeconds;
  private double usedSeconds;
  private double unseenSeconds;
  private double contendedSeconds;
  private double sampledThreadSeconds;
  private double shortLivedSeconds;

  /** Unless the exporter {@code sawStart}, the first look only sets the point to count from. */
  JobProcesses(JobCgroup cgroup, boolean sawStart, long nowMillis) {
    this.cgroup = cgroup;
    since = nowMillis;
    lookedAt = nowMillis;
    times = new ProgramTimes(sawStart);
    findings = new Findings(List.of(), sawStart ? 0 : Double.NaN, Double.NaN, 1, 0);
  }

  /** From 1 on, a look is due: after a twentieth of the job's age, but from 1 to 10 s. */
  double urgency(long nowMillis) {
    return Math.abs(nowMillis - lookedAt) / Math.clamp((nowMillis - since) / 20.0, 900, 10_000);
  }

  void look(ProcessFiles files, long nowMillis) {
    double seconds = Math.max(1, nowMillis - lookedAt) / 1000.0;
    lookedAt = nowMillis;
    Findings last = findings;
    double cpu = carriedSeconds + files.cpuSeconds(cgroup);
    if (Double.isNaN(cpu) || cpu - last.cpuSeconds() < RESTING_SECONDS) {
      return;
    }
    double used = Double.isNaN(last.cpuSeconds()) ? 0 : cpu - last.cpuSeconds();
    double waited = files.waitSeconds(cgroup);
    // A count that has fallen is a new cgroup's.
    double waitedSince = waited < waitSeconds ? waited : waited - waitSeconds;
    boolean contended = used > 0 && !(waitedSince < LEAST_WAIT_SHARE * seconds);
    waitSeconds = waited;

    Set<Integer> pids = files.processes(cgroup, MOST_PROCESSES);
    Map<Integer, ProcessStat> look = HashMap.newHashMap(pids.size());
    double running = 0;
    for (int pid : pids) {
      Optional<ProcessStat> stat = files.stat(pid);
      stat.ifPresent(found -> look.put(pid, found));
      if (contended && stat.isPresent() && times.isActive(pid, stat.get())) {
        running += files.runningThreads(pid, stat.get());
      }
    }
    times.book(look, seconds);
    usedSeconds += used;
    if (look.isEmpty() || pids.size() == MOST_PROCESSES) {
      unseenSeconds += used;
    }
    if (contended) {
      contendedSeconds += used;
      sampledThreadSeconds += running * seconds;
    }
    // Where no thread waits, the kernel's CPU time is the exact figure. It is never less.
    double threadSeconds = usedSeconds + Math.max(0, sampledThreadSeconds - contendedSeconds);
    findings =
        new Findings(
            busiest(),
            cpu,
            look.isEmpty() && Double.isNaN(last.threadSeconds()) ? Double.NaN : threadSeconds,
            contended ? Math.max(1, sampledThreadSeconds / contendedSeconds) : 1,
            Math.max(last.hugePageBytes(), files.hugePageBytes(pids)));
  }

  /** The most that a look has found. */
  double hugePageBytes() {
    return findings.hugePageBytes();
  }

  /** Tells how much of the job's CPU time is slurmstepd's, which is no short-lived process. */
  void setSlurmSeconds(double seconds) {
    slurmSeconds = seconds > 0 ? seconds : 0;
  }

  /** Tells how much CPU time the job has used in cgroups that have gone. */
  void setCarriedSeconds(double seconds) {
    carriedSeconds = seconds;
  }

  /** A job's final values always have its busiest programs, however many it has had. */
  void copyTo(JobCounters counters, boolean last) {
    Findings now = findings;
    Map<String, Double> served = new LinkedHashMap<>();
    for (Map.Entry<String, Double> program : now.programs()) {
      if (everServed.size() < (last ? MOST_WITH_FINAL_VALUES : MOST_EVER_SERVED)) {
        everServed.add(program.getKey());
      }
      if (everServed.contains(program.getKey())) {
        served.put(program.getKey(), program.getValue());
      }
    }
    counters.setParts(NodeMetric.PROGRAM_CPU, served);
    double sinceLook = Math.max(0, counters.get(NodeMetric.CPU_SECONDS) - now.cpuSeconds());
    double threadSeconds = now.threadSeconds() + sinceLook * now.threadsPerCore();
    if (threadSeconds >= 1) {
      counters.raise(NodeMetric.RUNNING_THREADS, threadSeconds);
    }
  }

  private List<Map.Entry<String, Double>> busiest() {
    shortLivedSeconds =
        Math.max(
            shortLivedSeconds,
            usedSeconds - unseenSeconds - slurmSeconds - times.explainedSeconds());
    Map<String, Double> all = new HashMap<>(times.byName());
    if (shortLivedSeconds
        >= Math.max(LEAST_SHORT_LIVED_SECONDS, LEAST_SHORT_LIVED_SHARE * usedSeconds)) {
      all.merge(NodeMetric.SHORT_LIVED, shortLivedSeconds, Double::sum);
    }
    return all.entrySet().stream()
        .filter(program -> program.getValue() >= Math.max(1, LEAST_SHARE * usedSeconds))
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .limit(MOST_SERVED)
        .map(Map.Entry::copyOf)
        .toList();
  }
}
