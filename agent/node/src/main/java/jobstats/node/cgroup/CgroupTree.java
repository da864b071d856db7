package jobstats.node.cgroup;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.job.Sluid;
import jobstats.node.collect.KernelFile;

/** Finds the cgroups of Slurm's jobs, wherever its version and build put them. */
final class CgroupTree {
  private static final String SCOPE = "slurmstepd.scope";
  private static final String JOB = "job_";

  /** In a container, Slurm's slice lies below the container's own cgroup. */
  private static final int MAX_DEPTH = 7;

  private static final long SEARCH_MILLIS = 30_000;

  private static final Pattern HOLDS_NO_SCOPE =
      Pattern.compile(
          "(cgroup|cpu|cpuset|memory|io|pids|hugetlb|rdma|misc)\\..*|.*\\.(service|mount|socket)|user\\.slice");

  /** The first three are as in {@link LiveJob}. */
  record Found(String id, String node, String path, JobCgroup cgroup) {}

  private final File root;
  private List<File> scopes = List.of();
  private List<File> parents = List.of();
  private long searchedAt;

  /** By scope and name, as making them anew each second is most of the exporter's garbage. */
  private Map<File, Map<String, Found>> known = Map.of();

  CgroupTree(File root) {
    this.root = root;
  }

  List<Found> jobs(long nowMillis) {
    List<Found> jobs = new ArrayList<>();
    if (isV2()) {
      addV2(jobs, nowMillis);
    } else {
      addV1(jobs);
    }
    return jobs;
  }

  /** The directories in which the next job's cgroup, or a parent of it, will be made. */
  List<File> parents() {
    return parents;
  }

  /** Whether the last search found the place that jobs would be in. */
  boolean hasPlaceForJobs() {
    return isV2() ? !scopes.isEmpty() : cpuV1().isPresent();
  }

  private boolean isV2() {
    return new File(root, "cgroup.controllers").exists();
  }

  private Optional<File> cpuV1() {
    return Stream.of("cpuacct", "cpu,cpuacct", "cpuacct,cpu")
        .map(name -> new File(root, name))
        .filter(File::isDirectory)
        .findFirst();
  }

  private void addV2(List<Found> jobs, long nowMillis) {
    if (scopes.isEmpty() || Math.abs(nowMillis - searchedAt) > SEARCH_MILLIS) {
      scopes = scopesBelow(root, 1).toList();
      searchedAt = nowMillis;
    }
    Map<File, Map<String, Found>> present = new HashMap<>();
    for (File scope : scopes) {
      Map<String, Found> before = known.getOrDefault(scope, Map.of());
      Map<String, Found> own = HashMap.newHashMap(before.size());
      for (String name : KernelFile.namesIn(scope)) {
        Optional.ofNullable(before.get(name))
            .or(() -> jobV2(scope, name))
            .ifPresent(
                job -> {
                  own.put(name, job);
                  jobs.add(job);
                });
      }
      present.put(scope, own);
    }
    known = present;
    parents = scopes;
  }

  private Optional<Found> jobV2(File scope, String name) {
    String id =
        name.startsWith(JOB)
            ? number(name, JOB)
            : name.startsWith("s") ? Sluid.parse(name).orElse("") : "";
    if (id.isEmpty()) {
      return Optional.empty();
    }
    String node =
        scope.getName().substring(0, Math.max(0, scope.getName().length() - SCOPE.length() - 1));
    File job = new File(scope, name);
    return Optional.of(
        new Found(id, node, job.getPath().substring(root.getPath().length()), new CgroupV2(job)));
  }

  private static Stream<File> scopesBelow(File directory, int depth) {
    return KernelFile.namesIn(directory).stream()
        .filter(name -> !HOLDS_NO_SCOPE.matcher(name).matches())
        .map(name -> new File(directory, name))
        .flatMap(
            child ->
                child.getName().endsWith(SCOPE)
                    ? Stream.of(child)
                    : depth < MAX_DEPTH ? scopesBelow(child, depth + 1) : Stream.empty());
  }

  private void addV1(List<Found> jobs) {
    File cpu = cpuV1().orElse(root);
    parents = new ArrayList<>();
    for (String slurm : KernelFile.namesIn(cpu)) {
      if (slurm.startsWith("slurm")) {
        parents.add(new File(cpu, slurm));
        for (String user : KernelFile.namesIn(new File(cpu, slurm))) {
          if (!number(user, "uid_").isEmpty()) {
            addV1(jobs, cpu, slurm, user);
          }
        }
      }
    }
  }

  private void addV1(List<Found> jobs, File cpu, String slurm, String user) {
    File parent = new File(cpu, slurm + "/" + user);
    parents.add(parent);
    for (String job : KernelFile.namesIn(parent)) {
      String path = slurm + "/" + user + "/" + job;
      if (!number(job, JOB).isEmpty()) {
        JobCgroup cgroup =
            new CgroupV1(
                new File(cpu, path),
                new File(root, "memory/" + path),
                new File(root, "cpuset/" + path),
                Long.parseLong(number(user, "uid_")));
        String node = slurm.substring(Math.min(slurm.length(), "slurm_".length()));
        jobs.add(new Found(number(job, JOB), node, "/" + path, cgroup));
      }
    }
  }

  /** The digits after {@code prefix}, if they are all of the name; else empty. */
  private static String number(String name, String prefix) {
    String rest = name.startsWith(prefix) ? name.substring(prefix.length()) : "";
    for (int i = 0; i < rest.length(); i++) {
      if (i >= 10 || rest.charAt(i) < '0' || rest.charAt(i) > '9') {
        return "";
      }
    }
    return rest;
  }
}
