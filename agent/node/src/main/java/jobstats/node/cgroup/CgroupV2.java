package jobstats.node.cgroup;

import static jobstats.node.cgroup.JobCgroup.orZero;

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

  private static final Pattern HUGE_PAGES = Pattern.compile("hugetlb\\.\\w+\\.current");

  /** Before Linux 5.18, memory.stat has no sum of these. */
  private static final List<String> KERNEL_PARTS =
      List.of("kernel_stack", "pagetables", "percpu", "slab_unreclaimable");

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
  public double pinnedBytes(KernelFile stat) {
    double kernel = stat.field("kernel") - stat.field("slab_reclaimable");
    if (Double.isNaN(kernel)) {
      kernel = KERNEL_PARTS.stream().mapToDouble(part -> orZero(stat.field(part))).sum();
    }
    return Math.max(0, kernel)
        + orZero(stat.field("sock"))
        + JobCgroup.pinnedFiles(
            stat.field("file") - orZero(stat.field("shmem")),
            stat.field("file_mapped"),
            stat.field("unevictable"),
            stat.field("active_file") + stat.field("inactive_file"));
  }

  @Override
  public double swapBytes(KernelFile file) {
    return file.load(directory, "memory.swap.current").number();
  }

  @Override
  public List<File> hugePageFiles() {
    return KernelFile.namesIn(directory).stream()
        .filter(name -> name.startsWith("hugetlb.") && HUGE_PAGES.matcher(name).matches())
        .map(name -> new File(directory, name))
        .toList();
  }

  @Override
  public File tasksOf(String step) {
    return new File(directory, step + "/user");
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
    return limit(file, "memory.max");
  }

  /** That of a task. Slurm's own processes are root's. */
  @Override
  public double uid(KernelFile file, File proc) {
    for (String step : steps()) {
      File user = tasksOf(step);
      for (String task : KernelFile.namesIn(user)) {
        double pid =
            task.startsWith("task_")
                ? file.load(user, task + "/cgroup.procs").number()
                : Double.NaN;
        Matcher uid =
            UID.matcher(pid > 0 ? file.load(new File(proc, (long) pid + "/status")).text() : "");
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
    double used = file.load(directory, "memory.current").number();
    out.add("cgroup_memory_used_bytes", labels, used);
    out.add("cgroup_memory_fail_count", labels, file.load(events).field("oom"));
    writeWithSwap(file, out, labels, used);
  }

  /** Memory plus swap, as on v1. Where the kernel counts no swap they are 0, as in Princeton's. */
  private void writeWithSwap(KernelFile file, Exposition out, Labels labels, double used) {
    double swap = swapBytes(file);
    double limit = 0;
    double failures = 0;
    if (swap >= 0) {
      double ofSwap = limit(file, "memory.swap.max");
      double ofMemory = ofSwap < 0 ? -1 : limitBytes(file);
      limit = ofMemory < 0 ? -1 : ofMemory + ofSwap;
      failures = file.load(directory, "memory.swap.events").field("fail");
    }
    out.add("cgroup_memsw_used_bytes", labels, swap >= 0 ? used + swap : 0);
    out.add("cgroup_memsw_total_bytes", labels, limit);
    out.add("cgroup_memsw_fail_count", labels, failures);
  }

  private double limit(KernelFile file, String name) {
    return file.load(directory, name).text().equals("max") ? -1 : file.number();
  }

  private static double rss(KernelFile stat) {
    return stat.field("anon") + orZero(stat.field("swapcached"));
  }
}
