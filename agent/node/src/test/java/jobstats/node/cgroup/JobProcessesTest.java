package jobstats.node.cgroup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jobstats.core.series.NodeMetric;
import jobstats.node.collect.JobCounters;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Made files in the kernel's formats, and a look every 10 s. */
class JobProcessesTest {
  @TempDir Path root;
  private final JobCounters counters = new JobCounters("7", Optional.empty(), 0);
  private JobProcesses job;
  private long now;

  @BeforeEach
  void start() {
    job = watched(true);
  }

  private JobProcesses watched(boolean sawStart) {
    return new JobProcesses(new CgroupV2(root.resolve("job").toFile()), sawStart, now);
  }

  private void write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text, ISO_8859_1);
  }

  /** Its children have used a lot, and a later pid started later. */
  private static String stat(int pid, String name, char state, double seconds, int threads) {
    return "%d (%s) %c 1 1 1 0 -1 4194304 9 9 0 0 %d 0 77777 88888 20 0 %d 0 %1$d 1000 10 0\n"
        .formatted(pid, name, state, Math.round(seconds * 100), threads);
  }

  private int process(int pid, String name, double seconds) throws IOException {
    write("proc/" + pid + "/stat", stat(pid, name, 'R', seconds, 1));
    return pid;
  }

  private Map<String, Double> look(double jobSeconds, int... pids) throws IOException {
    write("job/cpu.stat", "usage_usec " + Math.round(jobSeconds * 1e6) + "\n");
    write(
        "job/step_0/user/task_0/cgroup.procs",
        IntStream.of(pids).mapToObj(pid -> pid + "\n").collect(Collectors.joining()));
    now += 10_000;
    job.look(new ProcessFiles(root.resolve("proc").toFile()), now);
    counters.raise(NodeMetric.CPU_SECONDS, jobSeconds);
    job.copyTo(counters, false);
    return counters.parts(NodeMetric.PROGRAM_CPU);
  }

  @Test
  void aChildsTimeGoesNeitherToItsParentNorToWhatItBecomes() throws IOException {
    look(20, process(1, "bash", 0), process(2, "gzip", 10), process(3, "python", 10));
    assertThat(look(38, 1, process(3, "sleep", 19)))
        .isEqualTo(Map.of("gzip", 10.0, "python", 10.0));
  }

  @Test
  void processesThatNoLookSawAreNamedAsSuch() throws IOException {
    assertThat(look(40, process(1, "make", 2)))
        .isEqualTo(Map.of("make", 2.0, NodeMetric.SHORT_LIVED, 38.0));
  }

  @Test
  void slurmsTimeAndThatOfHiddenProcessesIsNotShortLived() throws IOException {
    job.setSlurmSeconds(9);
    look(10, process(1, "solver", 1));
    assertThat(look(40, 99)).isEqualTo(Map.of("solver", 1.0));
  }

  @Test
  void aProcessThatOneLookMissedIsNotCountedTwice() throws IOException {
    look(10, process(1, "solver", 10), process(2, "bash", 0));
    look(20, 2);
    look(30, process(1, "solver", 30), 2);
    assertThat(look(40, process(1, "solver", 40), 2)).isEqualTo(Map.of("solver", 20.0));
  }

  @Test
  void afterARestartOnlyNewTimeCounts() throws IOException {
    job = watched(false);
    assertThat(look(900, process(1, "solver", 500))).isEmpty();
    assertThat(look(910, process(1, "solver", 510))).isEqualTo(Map.of("solver", 10.0));
    assertThat(counters.get(NodeMetric.RUNNING_THREADS)).isEqualTo(10);
  }

  @Test
  void theSeriesAreBoundedAndTheFinalValuesHaveTheBusiest() throws IOException {
    Set<String> served = new HashSet<>();
    double total = 0;
    for (int stage = 1; stage <= 30; stage++) {
      total += 100 * stage;
      Map<String, Double> programs = look(total, process(stage, "stage" + stage, 100 * stage));
      assertThat(programs).hasSizeLessThanOrEqualTo(4);
      served.addAll(programs.keySet());
    }
    assertThat(served).hasSize(12);
    job.copyTo(counters, true);
    assertThat(counters.parts(NodeMetric.PROGRAM_CPU))
        .containsOnlyKeys("stage30", "stage29", "stage28", "stage27");
  }

  @Test
  void aNameCanBeAnyBytes() throws IOException {
    assertThat(
            look(
                15,
                process(1, "a) R 1\n\"(", 5),
                process(2, "\033[2J\u00e2", 5),
                process(3, "", 5)))
        .containsOnlyKeys("a) R 1\\n\"(", "\\x1b[2J\ufffd", "(no name)");
    Random random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      String name =
          random
              .ints(random.nextInt(16), 0, 6)
              .mapToObj(at -> "() \n1R".substring(at, at + 1))
              .collect(Collectors.joining());
      String text = stat(9, name, 'S', 1.5, 3);
      assertThat(ProcessStat.parse(text)).contains(new ProcessStat(name, false, 1.5, 3, 9));
      assertThat(ProcessStat.parse(text.substring(0, random.nextInt(40)))).isEmpty();
    }
  }

  @Test
  void runningThreadsAreTheCpuTimeUntilSomeWaitForACore() throws IOException {
    write("job/cpu.pressure", "some avg10=0.00 avg60=0.00 avg300=0.00 total=0\n");
    for (int thread = 0; thread < 64; thread++) {
      write("proc/1/task/" + thread + "/stat", stat(thread, "omp", 'R', 0, 64));
    }
    write("proc/1/stat", stat(1, "omp", 'S', 20, 64));
    look(20, 1);
    assertThat(counters.get(NodeMetric.RUNNING_THREADS)).isEqualTo(20);
    write("job/cpu.pressure", "some avg10=0.00 avg60=0.00 avg300=0.00 total=9000000\n");
    write("proc/1/stat", stat(1, "omp", 'S', 40, 64));
    look(40, 1);
    assertThat(counters.get(NodeMetric.RUNNING_THREADS)).isEqualTo(20 + 640);
  }

  @Test
  void sharedHugePagesCountUpToWhatTheNodeUses() throws IOException {
    write("proc/meminfo", "HugePages_Free:    2\nHugepagesize:   2048 kB\nHugetlb:   10240 kB\n");
    write("proc/1/status", "Name:\tdb\nHugetlbPages:\t    4096 kB\n");
    write("proc/2/status", "Name:\tdb\nHugetlbPages:\t    4096 kB\n");
    look(1, process(1, "db", 1));
    assertThat(job.hugePageBytes()).isEqualTo(4 << 20);
    look(2, 1, process(2, "db", 1));
    assertThat(job.hugePageBytes()).isEqualTo(6 << 20);
  }

  @Test
  void readsThisKernelsOwnFiles() {
    ProcessFiles files = new ProcessFiles(new File("/proc"));
    int pid = (int) ProcessHandle.current().pid();
    ProcessStat self = files.stat(pid).orElseThrow();
    assertThat(self.name()).isEqualTo("java");
    assertThat(self.threads()).isGreaterThan(1);
    assertThat(self.cpuSeconds())
        .isCloseTo(
            ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis() / 1e3,
            within(2.0));
  }
}
