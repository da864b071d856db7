package jobstats.node.cgroup;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.series.NodeMetric;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.JobCounters;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.Labels;
import jobstats.node.traffic.JobTraffic;

/** One job's cgroup, or those that Slurm makes for its steps in turn, and what has been seen. */
final class WatchedJob {
  /** Totals that grow smoothly need a look only every so many samples. */
  private static final int SLOW_EVERY = 15;

  /** Slurm sets the limits just after it makes the directory, so they are read for so long. */
  private static final long NEW_MILLIS = 15_000;

  private static final Pattern TITLE = Pattern.compile("slurmstepd: \\[(\\d{1,10})\\.");

  private final CgroupTree.Found found;
  private final JobCgroup cgroup;
  private final JobCounters counters;
  private final Labels labels;
  private final KernelCounts counts;
  private final MemoryPeaks memory;
  private final JobProcesses processes;
  private final JobTraffic traffic = new JobTraffic();
  private final File proc;
  private final int mostHeldFiles;
  private StepDaemons daemons = new StepDaemons();
  private Optional<Object> inode = Optional.empty();
  private LiveJob job;
  private double uid = Double.NaN;
  private int samples;

  /** What is served of a job, also after its end. Its last second's traffic comes after that. */
  record Values(JobCounters counters, JobTraffic traffic) {
    void write(Exposition out) {
      traffic.copyTo(counters);
      counters.write(out);
    }
  }

  /** {@code sawStart} unless the job was there before the exporter. */
  WatchedJob(
      CgroupTree.Found found, File proc, int mostHeldFiles, boolean sawStart, long nowMillis) {
    this.found = found;
    this.proc = proc;
    this.mostHeldFiles = mostHeldFiles;
    cgroup = found.cgroup();
    memory = new MemoryPeaks(cgroup);
    processes = new JobProcesses(cgroup, sawStart, nowMillis);
    counters = new JobCounters(found.id(), Optional.empty(), nowMillis);
    counts = new KernelCounts(counters);
    labels = Labels.NONE.with("jobid", found.id()).with("step", "").with("task", "");
    job =
        new LiveJob(
            found.id(),
            nowMillis,
            found.id().startsWith("s") ? "" : found.id(),
            found.node(),
            found.path(),
            LiveJob.Steps.NONE);
  }

  LiveJob job() {
    return job;
  }

  CgroupTree.Found found() {
    return found;
  }

  boolean comesAndGoes() {
    return job.steps() == LiveJob.Steps.PASSING;
  }

  JobCounters counters() {
    return counters;
  }

  /** Whether it has long been there without a CPU time or a memory use. */
  boolean isUnreadable() {
    return samples > SLOW_EVERY
        && Double.isNaN(
            counters.get(NodeMetric.CPU_SECONDS) + counters.get(NodeMetric.MEMORY_PEAK));
  }

  JobProcesses processes() {
    return processes;
  }

  JobTraffic traffic() {
    return traffic;
  }

  Values values() {
    processes.copyTo(counters, false);
    return new Values(counters, traffic);
  }

  /** Takes a sample, unless the cgroup is a new one of the same name: then it returns false. */
  boolean sample(KernelFile file, long nowMillis, boolean thorough) {
    double seconds = thorough ? Double.NaN : cgroup.cpuSeconds(file);
    if (Double.isNaN(seconds)) {
      // What is open may be of a cgroup that has gone.
      reopen(file);
      seconds = cgroup.cpuSeconds(file);
    }
    if (isReplaced(seconds)) {
      return false;
    }
    counters.step(nowMillis);
    counts.note(NodeMetric.CPU_SECONDS, seconds);
    memory.sample(file, counters, processes.hugePageBytes(), nowMillis, thorough);
    boolean isNew = samples < SLOW_EVERY || nowMillis - job.since() < NEW_MILLIS;
    if (thorough || samples < 3 || samples % SLOW_EVERY == 0) {
      counts.note(NodeMetric.SLURM_CPU_SECONDS, daemons.cpuSeconds(file, cgroup));
      processes.setSlurmSeconds(counters.get(NodeMetric.SLURM_CPU_SECONDS));
      counts.note(NodeMetric.OOM_KILLS, cgroup.oomKills(file));
      counts.note(NodeMetric.CPU_WAIT, cgroup.waitSeconds(file, "cpu"));
      counts.note(NodeMetric.MEMORY_WAIT, cgroup.waitSeconds(file, "memory"));
      counts.note(NodeMetric.IO_WAIT, cgroup.waitSeconds(file, "io"));
      if (isNew) {
        readLimits(file);
      }
    }
    if ((job.number().isEmpty() || job.steps() != LiveJob.Steps.LASTING)
        && (isNew || samples % SLOW_EVERY == 0)) {
      readSteps(file);
    }
    if (comesAndGoes() && inode.isEmpty()) {
      // While the directory is open, its successor cannot get the same inode.
      file.hold(cgroup.directory(), mostHeldFiles);
      inode = inode();
    }
    samples++;
    return true;
  }

  /** Goes on after a pause, with the cgroup that is there now. */
  void resume(KernelFile file, long nowMillis) {
    counters.resume(nowMillis);
    if (inode.isEmpty() || !inode.equals(inode()) || isReplaced(cgroup.cpuSeconds(file))) {
      counts.carry();
      processes.setCarriedSeconds(counts.carried(NodeMetric.CPU_SECONDS));
      daemons = new StepDaemons();
      inode = Optional.empty();
    }
  }

  /** The next step can follow within milliseconds, and use more than the last did. */
  private boolean isReplaced(double cpuSeconds) {
    return cpuSeconds < counts.current(NodeMetric.CPU_SECONDS) / 2
        || (inode.isPresent() && inode().filter(now -> !now.equals(inode.get())).isPresent());
  }

  private Optional<Object> inode() {
    try {
      return Optional.ofNullable(
          Files.readAttributes(cgroup.directory().toPath(), BasicFileAttributes.class).fileKey());
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  private void readLimits(KernelFile file) {
    double cpus = cgroup.cpus(file);
    // Of a cgroup that has just gone, those were its parent's.
    if (cgroup.directory().exists()) {
      counters.set(NodeMetric.CPUS, cpus);
      counters.set(NodeMetric.MEMORY_LIMIT, cgroup.limitBytes(file));
    }
  }

  private void readSteps(KernelFile file) {
    List<String> steps = cgroup.steps();
    job =
        new LiveJob(
            job.id(),
            job.since(),
            job.number().isEmpty() ? number(file, steps) : job.number(),
            job.node(),
            job.path(),
            Collections.max(List.of(job.steps(), LiveJob.Steps.of(steps))));
  }

  void reopen(KernelFile file) {
    cgroup.sampledFiles().forEach(sampled -> file.hold(sampled, mostHeldFiles));
  }

  /** Its cgroup has gone. */
  void end(KernelFile file) {
    cgroup.sampledFiles().forEach(file::release);
    processes.copyTo(counters, true);
    counters.end();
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
    uid = Double.isNaN(uid) ? cgroup.uid(file, proc) : uid;
    out.add(
        "cgroup_uid",
        new Labels(labels.names().subList(0, 1), labels.values().subList(0, 1)),
        Double.isNaN(uid) ? -1 : uid);
  }

  /** Nothing, unless the cgroup is named by a SLUID and the job's number is known. */
  void writeNumber(Exposition out) {
    if (!job.number().isEmpty() && !job.number().equals(job.id())) {
      out.add(
          NodeMetric.SLUID_INFO,
          Labels.NONE
              .with(NodeMetric.JOB_LABEL, job.id())
              .with(NodeMetric.NUMBER_LABEL, job.number()),
          1);
    }
  }

  /** From the title of a slurmstepd, in a cgroup that no user can put a process in. */
  private String number(KernelFile file, List<String> steps) {
    for (String step : steps) {
      double pid = file.load(cgroup.directory(), step + "/slurm/cgroup.procs").number();
      Matcher title = TITLE.matcher(pid > 0 ? file.load(proc, (long) pid + "/cmdline").text() : "");
      if (title.lookingAt()) {
        return title.group(1);
      }
    }
    return "";
  }
}
