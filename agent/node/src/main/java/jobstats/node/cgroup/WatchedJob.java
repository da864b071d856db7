package jobstats.node.cgroup;

import java.io.File;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.series.Exact;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.Labels;
import jobstats.node.collect.Stint;

/** One job's cgroup, and what has been seen of it. */
final class WatchedJob {
  /** Totals that grow smoothly need a look only every so many samples. */
  private static final int SLOW_EVERY = 15;

  private static final Pattern TITLE = Pattern.compile("slurmstepd: \\[(\\d{1,10})\\.");

  private final JobCgroup cgroup;
  private final Stint stint;
  private final Labels labels;
  private final StepDaemons daemons = new StepDaemons();
  private LiveJob job;
  private double uid = Double.NaN;
  private int samples;

  WatchedJob(CgroupTree.Found found, long nowMillis) {
    cgroup = found.cgroup();
    stint = new Stint(found.id(), Optional.empty(), nowMillis);
    labels = Labels.NONE.with("jobid", found.id()).with("step", "").with("task", "");
    job =
        new LiveJob(
            found.id(), nowMillis, found.id().startsWith("s") ? "" : found.id(), found.node());
  }

  LiveJob job() {
    return job;
  }

  Stint stint() {
    return stint;
  }

  /** Takes a sample, unless the cgroup is a new one of the same name: then it returns false. */
  boolean sample(KernelFile file, long nowMillis, boolean thorough) {
    double seconds = thorough ? Double.NaN : cgroup.cpuSeconds(file);
    if (Double.isNaN(seconds)) {
      // What is open may be of a cgroup that has gone.
      reopen(file);
      seconds = cgroup.cpuSeconds(file);
    }
    if (seconds < stint.get(Exact.CPU_SECONDS) / 2) {
      return false;
    }
    stint.step(nowMillis);
    stint.raise(Exact.CPU_SECONDS, seconds);
    stint.raise(Exact.MEMORY_PEAK, cgroup.heldBytes(file));
    // Slurm sets the limits just after it makes the directory.
    if (thorough || samples < 3 || samples % SLOW_EVERY == 0) {
      stint.raise(Exact.SLURM_CPU_SECONDS, daemons.cpuSeconds(file, cgroup.directory()));
      stint.raise(Exact.OOM_KILLS, cgroup.oomKills(file));
      stint.raise(Exact.CPU_WAIT, cgroup.waitSeconds(file, "cpu"));
      stint.raise(Exact.MEMORY_WAIT, cgroup.waitSeconds(file, "memory"));
      stint.raise(Exact.IO_WAIT, cgroup.waitSeconds(file, "io"));
      if (samples < SLOW_EVERY) {
        stint.set(Exact.CPUS, cgroup.cpus(file));
        stint.set(Exact.MEMORY_LIMIT, cgroup.limitBytes(file));
      }
    }
    if (job.number().isEmpty() && (samples < SLOW_EVERY || samples % SLOW_EVERY == 0)) {
      job = new LiveJob(job.id(), job.since(), number(file), job.node());
    }
    samples++;
    return true;
  }

  void reopen(KernelFile file) {
    cgroup.sampledFiles().forEach(file::hold);
  }

  void end(KernelFile file) {
    cgroup.sampledFiles().forEach(file::release);
    stint.end();
  }

  /** Princeton's series, or none if the cgroup has just gone. */
  void write(KernelFile file, Exposition out) {
    double seconds = cgroup.cpuSeconds(file);
    if (Double.isNaN(seconds)) {
      return;
    }
    out.add("cgroup_cpu_total_seconds", labels, seconds);
    out.add("cgroup_cpus", labels, cgroup.cpus(file));
    out.add("cgroup_memory_total_bytes", labels, cgroup.limitBytes(file));
    cgroup.write(file, out, labels);
    uid = Double.isNaN(uid) ? cgroup.uid(file) : uid;
    out.add(
        "cgroup_uid",
        new Labels(labels.names().subList(0, 1), labels.values().subList(0, 1)),
        Double.isNaN(uid) ? -1 : uid);
  }

  /** From the title of a slurmstepd, in a cgroup that no user can put a process in. */
  private String number(KernelFile file) {
    for (String step : KernelFile.namesIn(cgroup.directory())) {
      double pid =
          step.startsWith("step_")
              ? file.load(cgroup.directory(), step + "/slurm/cgroup.procs").number()
              : Double.NaN;
      Matcher title =
          TITLE.matcher(
              pid > 0 ? file.load(new File("/proc/" + (long) pid + "/cmdline")).text() : "");
      if (title.lookingAt()) {
        return title.group(1);
      }
    }
    return "";
  }
}
