package jobstats.node.cgroup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.fault.Log;
import jobstats.core.series.NodeMetric;
import jobstats.node.collect.Exposition;
import jobstats.node.traffic.NodeTraffic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CgroupCollectorTest {
  private static final String V2 = "system.slice/slurmstepd.scope/job_7";

  @TempDir Path root;
  private final List<LiveJob> live = new ArrayList<>();

  private CgroupCollector collector() {
    return collector(_ -> {}, InstantSource.system());
  }

  private CgroupCollector collector(Executor thread, InstantSource clock) {
    NodeTraffic traffic = new NodeTraffic(root, root, root, work -> () -> work.accept(0));
    return new CgroupCollector(
        root,
        thread,
        live::addAll,
        () -> false,
        new ProcessSampler(root),
        traffic,
        clock,
        Log.SILENT);
  }

  private void write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text);
  }

  private void job(String path, long seconds, long anon) throws IOException {
    write("cgroup.controllers", "cpu memory");
    write(
        path + "/cpu.stat", "usage_usec " + seconds * 1_000_000 + "\nuser_usec 1\nsystem_usec 2\n");
    write(path + "/memory.stat", "anon_thp 5\nanon " + anon + "\nfile 9000\nshmem 10\n");
  }

  private static String scrape(CgroupCollector collector, long millis) throws IOException {
    Exposition out = new Exposition(EnumSet.allOf(Exposition.Part.class));
    collector.write(out, millis);
    out.addProblemSeries();
    StringWriter text = new StringWriter();
    out.writeTo(text);
    return text.toString().replace(",step=\"\",task=\"\"", "").replace(",}", "}").replace("\"", "");
  }

  @ParameterizedTest
  @CsvSource({
    V2 + ", 7, ''",
    "system.slice/n1_slurmstepd.scope/job_7, 7, n1",
    "system.slice/n1_slurmstepd.scope/s2H5MAPH5RQM00, s2H5MAPH5RQM00, n1",
    "hpc.slice/slurmstepd.scope/job_7, 7, ''",
    "system.slice/docker-1.scope/system.slice/slurmstepd.scope/job_7, 7, ''"
  })
  void findsAJobOnV2(String path, String id, String node) throws IOException {
    job(path, 3, 100);
    job(path.replaceFirst("[^/]*$", "system"), 9, 9);
    write(path + "/memory.max", "max\n");
    write(path + "/cpuset.cpus.effective", "0-2,8\n");

    assertThat(scrape(collector(), 1000).lines().filter(line -> line.startsWith("cgroup_")))
        .allMatch(line -> line.contains("{jobid=" + id + "}"))
        .map(line -> line.replaceFirst("\\{.*}", ""))
        .contains(
            "cgroup_cpu_total_seconds 3.0",
            "cgroup_cpus 4.0",
            "cgroup_memory_rss_bytes 100.0",
            "cgroup_memory_total_bytes -1.0");
    assertThat(live).map(LiveJob::node).containsExactly(node);
    assertThat(live.getFirst().isIn("0::/" + path + "/step_0/user/task_0")).isTrue();
    assertThat(live.getFirst().isIn("0::/" + path + "0/step_0/user/task_0")).isFalse();
    assertThat(live.getFirst().isIn("0::/user.slice/" + path + "/step_0")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "cpuacct, slurm, total_shmem 7, 7",
    "'cpu,cpuacct', slurm_n1, total_active_file 2, 0"
  })
  void findsAJobOnV1WhoseShmemNeverWraps(String controller, String slurm, String more, double shmem)
      throws IOException {
    String job = "/" + slurm + "/uid_1000/job_7/";
    write(controller + job + "cpuacct.usage", "2500000000\n");
    write(
        "memory" + job + "memory.stat",
        "rss 1\ntotal_rss 100\ntotal_cache 50\ntotal_inactive_file 60\n" + more + "\n");
    write("cpuset" + job + "cpuset.cpus", "\n");
    write("cpuset" + job + "../cpuset.cpus", "0-7\n");

    assertThat(scrape(collector(), 1000))
        .contains(
            "cgroup_cpu_total_seconds{jobid=7} 2.5",
            "cgroup_cpus{jobid=7} 8.0",
            "cgroup_uid{jobid=7} 1000.0",
            "cgroup_memory_shmem_bytes{jobid=7} " + shmem,
            "jobstats_job_memory_peak_bytes{jobid=7,since=1000} " + (100 + shmem));
    assertThat(live.getFirst().isIn("5:pids:/\n4:cpu,cpuacct:" + job + "step_0/task_0")).isTrue();
  }

  @Test
  void servesTheNumberOfEachJobThatIsNamedByItsSluid() throws IOException {
    String first = V2.replace("job_7", "s2H5MAPH5RQM00");
    String second = V2.replace("job_7", "s2H5MAPH5RQN00");
    CgroupCollector collector = collector();
    job(V2, 1, 100);
    stepDaemon(V2 + "/step_batch", 70, "slurmstepd: [7.batch]");
    job(first, 1, 100);
    write(first + "/step_0/user/task_0/cgroup.procs", "80\n");
    write("80/cmdline", "slurmstepd: [9.0]\0");
    assertThat(numbers(collector, 1000)).as("before slurmstepd is in its cgroup").isEmpty();

    stepDaemon(first + "/step_0", 81, "slurmstepd: [4711.0]");
    job(second, 1, 100);
    stepDaemon(second + "/step_extern", 82, "slurmstepd: [67043328.extern stepmgr]");
    assertThat(numbers(collector, 2000))
        .containsExactlyInAnyOrder(
            "jobstats_sluid_info{jobid=s2H5MAPH5RQM00,number=4711} 1.0",
            "jobstats_sluid_info{jobid=s2H5MAPH5RQN00,number=67043328} 1.0");

    Files.delete(root.resolve("81/cmdline"));
    Files.move(root.resolve(second), root.resolve("gone"));
    assertThat(numbers(collector, 3000))
        .containsExactly("jobstats_sluid_info{jobid=s2H5MAPH5RQM00,number=4711} 1.0");
  }

  private void stepDaemon(String step, int pid, String title) throws IOException {
    write(step + "/slurm/cgroup.procs", pid + "\n");
    write(pid + "/cmdline", title + "\0\0");
  }

  private static List<String> numbers(CgroupCollector collector, long millis) throws IOException {
    return scrape(collector, millis)
        .lines()
        .filter(line -> line.startsWith(NodeMetric.SLUID_INFO))
        .toList();
  }

  @Test
  void saysWhyItHasNoFigures() throws IOException {
    CgroupCollector collector = collector();
    assertThat(problems(collector, 1000)).contains("no_job_cgroups", "check --cgroup-root");

    job(V2, 1, 100);
    assertThat(problems(collector, 2000)).isEmpty();

    write(V2.replace("job_7", "job_8") + "/cpu.stat", "usage_usec 1\n");
    LongStream.range(3, 20).forEach(second -> collector.sample(1000 * second));
    assertThat(problems(collector, 20_000)).contains("no_job_cgroups", "memory controller");
  }

  private static String problems(CgroupCollector collector, long millis) throws IOException {
    return scrape(collector, millis)
        .lines()
        .filter(line -> line.startsWith(NodeMetric.NODE_PROBLEM))
        .collect(Collectors.joining());
  }

  @Test
  void countsSlurmsOwnTimeApartAndKeepsThatOfAStepThatHasGone() throws IOException {
    CgroupCollector collector = collector();
    job(V2, 9, 100);
    write(V2 + "/step_batch/slurm/cpu.stat", "usage_usec 250000\n");
    write(V2 + "/step_batch/user/cpu.stat", "usage_usec 7000000\n");
    write(V2 + "/step_0/slurm/cpu.stat", "usage_usec 1000000\n");
    collector.sample(1000);
    Files.delete(root.resolve(V2 + "/step_0/slurm/cpu.stat"));
    write(V2 + "/step_batch/slurm/cpu.stat", "usage_usec 500000\n");

    assertThat(scrape(collector, 2000))
        .contains(
            "cgroup_cpu_total_seconds{jobid=7} 9.0",
            "jobstats_job_cpu_seconds{jobid=7,since=1000} 9.0",
            "jobstats_job_slurm_cpu_seconds{jobid=7,since=1000} 1.5");
  }

  @Test
  void keepsThePeakAndTheLastCountersOfAJobThatVanishesInMidRead() throws IOException {
    CgroupCollector collector = collector();
    job(V2, 1, 5000);
    job(V2.replace("job_7", "job_8"), 1, 1);
    collector.sample(1000);
    job(V2, 2, 100);
    collector.sample(2000);
    Files.delete(root.resolve(V2 + "/cpu.stat"));
    write(V2 + "/memory.stat", "");

    assertThat(scrape(collector, 3000))
        .doesNotContain("{jobid=7}")
        .contains("cgroup_cpu_total_seconds{jobid=8}");
    Files.delete(root.resolve(V2 + "/memory.stat"));
    Files.delete(root.resolve(V2));
    for (long millis : List.of(4000, 100_000, 500_000).stream().map(Long::valueOf).toList()) {
      assertThat(scrape(collector, millis))
          .contains(
              "jobstats_job_ended{jobid=7,since=1000} 1.0",
              "jobstats_job_cpu_seconds{jobid=7,since=1000} 2.0",
              "jobstats_job_memory_peak_bytes{jobid=7,since=1000} 5010.0");
    }
    assertThat(scrape(collector, 501_000)).doesNotContain("jobid=7");
  }

  @Test
  void aCgroupThatIsMadeAgainIsAnotherAttempt() throws IOException {
    CgroupCollector collector = collector();
    job(V2, 900, 5000);
    collector.sample(1000);
    job(V2, 1, 100);

    assertThat(scrape(collector, 2000))
        .contains(
            "ended{jobid=7,since=1000} 1.0",
            "ended{jobid=7,since=2000} 0.0",
            "peak_bytes{jobid=7,since=2000} 110.0");
  }

  private void step(int number, long seconds) throws IOException {
    job(V2, seconds, 100);
    write(V2 + "/step_" + number + "/slurm/cpu.stat", "usage_usec 250000\n");
    write(V2 + "/memory.events", "oom_kill " + (number == 1 ? 1 : 0) + "\n");
  }

  private void removeCgroup() throws IOException {
    try (Stream<Path> files = Files.walk(root.resolve(V2))) {
      for (Path file : files.toList().reversed()) {
        Files.delete(file);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void theCgroupsOfAJobsStepsAreAddedUpInOneSetOfSeries(boolean absenceIsSeen) throws IOException {
    CgroupCollector collector = collector();
    for (int number = 0; number < 300; number++) {
      step(number, 4 + number % 2);
      collector.sample(1000 + 10_000 * number);
      collector.sample(2000 + 10_000 * number);
      removeCgroup();
      if (absenceIsSeen) {
        collector.sample(3000 + 10_000 * number);
      }
    }

    assertThat(scrape(collector, 3_000_000))
        .containsOnlyOnce("jobstats_job_cpu_seconds{")
        .contains(
            "jobstats_job_cpu_seconds{jobid=7,since=1000} 1350.0",
            "slurm_cpu_seconds{jobid=7,since=1000} 75.0",
            "oom_kills{jobid=7,since=1000} 1.0",
            "carried{jobid=7,since=1000,metric=jobstats_job_cpu_seconds} 1345.0",
            "watched_seconds{jobid=7,since=1000} 2991.0",
            "last_seen_seconds{jobid=7,since=1000} 2992.0",
            "absent_until_seconds{jobid=7,since=1000} 3000.0",
            "ended{jobid=7,since=1000} 1.0");
  }

  @Test
  void aCgroupThatOnlySeemedToGoCountsOnce() throws IOException {
    CgroupCollector collector = collector();
    step(0, 600);
    collector.sample(1000);
    Files.move(root.resolve(V2), root.resolve("aside"));
    assertThat(scrape(collector, 2000)).contains("ended{jobid=7,since=1000} 1.0");
    Files.move(root.resolve("aside"), root.resolve(V2));
    step(0, 604);

    assertThat(scrape(collector, 3000))
        .contains(
            "jobstats_job_cpu_seconds{jobid=7,since=1000} 604.0", "ended{jobid=7,since=1000} 0.0")
        .doesNotContain("carried", "oom_kills");
  }

  @ParameterizedTest
  @CsvSource({"step_0, 102000", "step_batch, 3000"})
  void aCgroupThatMayBeOfARequeuedJobIsNotAdded(String step, long millis) throws IOException {
    CgroupCollector collector = collector();
    step(0, 600);
    collector.sample(1000);
    removeCgroup();
    job(V2, 700, 100);
    collector.sample(2000);
    write(V2 + "/" + step + "/slurm/cpu.stat", "usage_usec 0\n");

    assertThat(scrape(collector, millis))
        .contains(
            "jobstats_job_cpu_seconds{jobid=7,since=1000} 600.0",
            "jobstats_job_cpu_seconds{jobid=7,since=" + millis + "} 700.0");
  }

  @Test
  @Timeout(60)
  void aStepBetweenTwoSamplesIsFound() throws Exception {
    BlockingQueue<Runnable> work = new LinkedBlockingQueue<>();
    CgroupCollector collector =
        collector(work::add, InstantSource.fixed(Instant.ofEpochMilli(2500)));
    step(0, 3);
    collector.sample(1000);
    removeCgroup();
    collector.sample(2000);
    // Only the news of the next cgroup is to wake it.
    work.clear();
    step(2, 5);
    work.take().run();
    removeCgroup();

    assertThat(scrape(collector, 3000)).contains("job_cpu_seconds{jobid=7,since=1000} 8.0");
  }

  @ParameterizedTest
  @CsvSource({
    // In MB. Mere page cache, and the kernel's caches, are not needed.
    "'file 900; active_file 900; kernel 300; slab_reclaimable 299', ",
    "'file 900; file_mapped 20; active_file 900', ",
    "'file 900; file_mapped 500; active_file 900', 600",
    "'file 900; file_mapped 500; unevictable 500; active_file 400', 600",
    "'file 900; unevictable 300; inactive_file 600; active_file 0', 400",
    "'file 900; unevictable 100; inactive_file 900; active_file 0', ",
    "'file 400; shmem 400; file_mapped 400', ",
    "'kernel 300; slab_reclaimable 100; pagetables 150; sock 10', 310",
    "'slab_reclaimable 100; slab_unreclaimable 50; pagetables 150', 300",
    "'hugetlb 200', 300"
  })
  void servesTheResidentPeakOnlyWhereItIsWellAboveTheUsualOne(String stat, Double megabytes)
      throws IOException {
    job(V2, 1, 0);
    write(V2 + "/memory.stat", ("anon 100; " + stat + "; ").replace("; ", "000000\n"));
    assertThat(
            scrape(collector(), 1000)
                .lines()
                .filter(line -> line.startsWith("jobstats_job_resident")))
        .containsExactlyElementsOf(
            Stream.ofNullable(megabytes)
                .map(size -> "jobstats_job_resident_peak_bytes{jobid=7,since=1000} " + size * 1e6)
                .toList());
  }

  @Test
  void countsSwapAndHugePagesOnV2() throws IOException {
    job(V2, 1, 0);
    assertThat(scrape(collector(), 1000))
        .contains("cgroup_memsw_used_bytes{jobid=7} 0.0")
        .doesNotContain("swap_peak", "huge_pages");
    write(V2 + "/memory.stat", "anon 100000000\nswapcached 10000000\nhugetlb 300000000\n");
    write(V2 + "/memory.current", "1000\n");
    write(V2 + "/memory.max", "4000\n");
    write(V2 + "/memory.swap.current", "50000000\n");
    write(V2 + "/memory.swap.max", "2000\n");
    write(V2 + "/memory.swap.events", "high 0\nmax 2\nfail 3\n");
    write(V2 + "/hugetlb.2MB.current", "100000000\n");
    write(V2 + "/hugetlb.2MB.rsvd.current", "100000000\n");
    write(V2 + "/hugetlb.1GB.current", "200000000\n");
    CgroupCollector collector = collector();
    assertThat(scrape(collector, 1000))
        .contains(
            "cgroup_memsw_used_bytes{jobid=7} 5.0001E7",
            "cgroup_memsw_total_bytes{jobid=7} 6000.0",
            "cgroup_memsw_fail_count{jobid=7} 3.0",
            "swap_peak_bytes{jobid=7,since=1000} 5.0E7",
            "huge_pages_peak_bytes{jobid=7,since=1000} 3.0E8",
            "resident_peak_bytes{jobid=7,since=1000} 4.5E8");
    write(V2 + "/memory.swap.max", "max\n");
    assertThat(scrape(collector, 2000)).contains("cgroup_memsw_total_bytes{jobid=7} -1.0");
  }

  @Test
  void countsSwapAndMappedFilesOnV1() throws IOException {
    write("cpuacct/slurm/uid_1/job_7/cpuacct.usage", "1\n");
    write(
        "memory/slurm/uid_1/job_7/memory.stat",
        "total_rss 100; total_cache 900; total_shmem 0; total_mapped_file 200; total_swap 50; "
            .replace("; ", "000000\n"));
    assertThat(scrape(collector(), 1000))
        .contains(
            "swap_peak_bytes{jobid=7,since=1000} 5.0E7",
            "resident_peak_bytes{jobid=7,since=1000} 3.5E8");
  }
}
