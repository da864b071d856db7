package jobstats.node.cgroup;

import java.io.File;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.Labels;

/** A job in the one tree of cgroup v2. */
record CgroupV2(File directory, File cpuStat, File memoryStat, File events) implements JobCgroup {
  private static final Pattern UID = Pattern.compile("(?m)^Uid:\\s+(\\d{1,10})");

  CgroupV2(File directory) {
    this(
        directory,
        new File(directory, "cpu.stat"),
        new File(directory, "memory.stat"),
        new File(directory, "memory.events"));
  }

  @Override
  public List<File> sampledFiles() {
    return List.of(cpuStat, memoryStat);
  }

  @Override
  public double cpuSeconds(KernelFile file) {
    return file.load(cpuStat).field("usage_usec") / 1e6;
  }

  @Override
  public double heldBytes(KernelFile file) {
    return rss(file.load(memoryStat)) + orZero(file.field("shmem"));
  }

  @Override
  public double oomKills(KernelFile file) {
    return file.load(events).field("oom_kill");
  }

  @Override
  public double waitSeconds(KernelFile file, String resource) {
    return file.load(directory, resource + ".pressure").assigned("total") / 1e6;
  }

  @Override
  public double cpus(KernelFile file) {
    return JobCgroup.nearestCpus(file, directory, "cpuset.cpus.effective");
  }

  @Override
  public double limitBytes(KernelFile file) {
    return file.load(directory, "memory.max").text().equals("max") ? -1 : file.number();
  }

  /** That of a task. Slurm's own processes are root's. */
  @Override
  public double uid(KernelFile file) {
    for (String step : steps()) {
      File user = new File(directory, step + "/user");
      for (String task : KernelFile.namesIn(user)) {
        double pid =
            task.startsWith("task_")
                ? file.load(user, task + "/cgroup.procs").number()
                : Double.NaN;
        Matcher uid =
            UID.matcher(
                pid > 0 ? file.load(new File("/proc/" + (long) pid + "/status")).text() : "");
        if (uid.find() && !uid.group(1).equals("0")) {
          return Long.parseLong(uid.group(1));
        }
      }
    }
    return Double.NaN;
  }

  @Override
  public void write(KernelFile file, Exposition out, Labels labels) {
    out.add("cgroup_cpu_user_seconds", labels, file.load(cpuStat).field("user_usec") / 1e6);
    out.add("cgroup_cpu_system_seconds", labels, file.field("system_usec") / 1e6);
    out.add("cgroup_memory_rss_bytes", labels, rss(file.load(memoryStat)));
    out.add("cgroup_memory_cache_bytes", labels, file.field("file"));
    out.add("cgroup_memory_shmem_bytes", labels, file.field("shmem"));
    out.add("cgroup_memory_used_bytes", labels, file.load(directory, "memory.current").number());
    out.add("cgroup_memory_fail_count", labels, file.load(events).field("oom"));
    for (String name :
        List.of("cgroup_memsw_used_bytes", "cgroup_memsw_total_bytes", "cgroup_memsw_fail_count")) {
      out.add(name, labels, 0);
    }
  }

  private static double rss(KernelFile stat) {
    return stat.field("anon") + orZero(stat.field("swapcached"));
  }

  private static double orZero(double value) {
    return Double.isNaN(value) ? 0 : value;
  }
}
