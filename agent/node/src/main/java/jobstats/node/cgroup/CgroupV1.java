package jobstats.node.cgroup;

import java.io.File;
import java.util.List;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.KernelFile;
import jobstats.node.collect.Labels;

/** A job in cgroup v1, which has a tree for each controller. */
record CgroupV1(File directory, File memory, File cpuset, long owner) implements JobCgroup {
  private static final double TICKS_PER_SECOND = 100;

  @Override
  public List<File> sampledFiles() {
    return List.of(new File(directory, "cpuacct.usage"), new File(memory, "memory.stat"));
  }

  @Override
  public double cpuSeconds(KernelFile file) {
    return file.load(directory, "cpuacct.usage").number() / 1e9;
  }

  @Override
  public double heldBytes(KernelFile file) {
    return file.load(memory, "memory.stat").field("total_rss") + shmem(file);
  }

  /** Its count of the kernel's memory has the caches in it, so that is left out. */
  @Override
  public double pinnedBytes(KernelFile stat) {
    return JobCgroup.pinnedFiles(
        stat.field("total_cache") - shmem(stat),
        stat.field("total_mapped_file"),
        stat.field("total_unevictable"),
        stat.field("total_active_file") + stat.field("total_inactive_file"));
  }

  @Override
  public double swapBytes(KernelFile file) {
    return file.load(memory, "memory.stat").field("total_swap");
  }

  @Override
  public List<File> hugePageFiles() {
    return List.of();
  }

  @Override
  public File tasksOf(String step) {
    return new File(directory, step);
  }

  /** Here a kill counts only in the cgroup of its task, which the job's does not sum up. */
  @Override
  public double oomKills(KernelFile file) {
    return Double.NaN;
  }

  @Override
  public double waitSeconds(KernelFile file, String resource) {
    return Double.NaN;
  }

  @Override
  public double cpus(KernelFile file) {
    return JobCgroup.nearestCpus(file, cpuset, "cpuset.cpus");
  }

  @Override
  public double limitBytes(KernelFile file) {
    return file.load(memory, "memory.limit_in_bytes").number();
  }

  @Override
  public double uid(KernelFile file, File proc) {
    return (double) owner;
  }

  @Override
  public void write(KernelFile file, Exposition out, Labels labels) {
    out.add(
        "cgroup_cpu_user_seconds",
        labels,
        file.load(directory, "cpuacct.stat").field("user") / TICKS_PER_SECOND);
    out.add("cgroup_cpu_system_seconds", labels, file.field("system") / TICKS_PER_SECOND);
    out.add("cgroup_memory_rss_bytes", labels, file.load(memory, "memory.stat").field("total_rss"));
    out.add("cgroup_memory_cache_bytes", labels, file.field("total_cache"));
    out.add(
        "cgroup_memory_shmem_bytes",
        labels,
        Double.isNaN(file.field("total_rss")) ? Double.NaN : shmem(file));
    out.add(
        "cgroup_memory_used_bytes", labels, file.load(memory, "memory.usage_in_bytes").number());
    out.add("cgroup_memory_fail_count", labels, file.load(memory, "memory.failcnt").number());
    out.add(
        "cgroup_memsw_used_bytes",
        labels,
        file.load(memory, "memory.memsw.usage_in_bytes").number());
    out.add(
        "cgroup_memsw_total_bytes",
        labels,
        file.load(memory, "memory.memsw.limit_in_bytes").number());
    out.add("cgroup_memsw_fail_count", labels, file.load(memory, "memory.memsw.failcnt").number());
  }

  /** Older kernels have no count of it, and the three that give it are not of one instant. */
  private static double shmem(KernelFile stat) {
    double counted = stat.field("total_shmem");
    double rest =
        stat.field("total_cache")
            - stat.field("total_inactive_file")
            - stat.field("total_active_file");
    return counted >= 0 ? counted : rest > 0 ? rest : 0;
  }
}
