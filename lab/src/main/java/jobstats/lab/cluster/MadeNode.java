package jobstats.lab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.core.process.Command;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The real jobstats-node on made files, with a stand-in for NVIDIA's library. Jobs are in cgroup
 * v2.
 */
public final class MadeNode implements AutoCloseable {
  private static final String SCOPE = "cgroup/system.slice/slurmstepd.scope/job_";

  private static final Pattern OWNED_GPU =
      Pattern.compile(
          "nvidia_gpu_jobId.*minor_number=\"(\\d+)\".*GPU_I_ID=\"(\\d*)\",jobid=\"(\\d+)\"");

  /** The kernel's file has about this many other lines. */
  private static final String OTHER_COUNTS =
      IntStream.range(0, 42)
          .mapToObj(i -> "other_count_" + i + " 12345678\n")
          .collect(Collectors.joining());

  private final Path directory;
  private final int port = FreePorts.block(2);
  private final Map<String, String> environment;
  private List<String> launcher = List.of();
  private boolean inPlace;
  private @Nullable Process process;

  /** {@code slurm} points the exporter at a cluster, whose n1 it is unless it is told otherwise. */
  public MadeNode(Path directory, Map<String, String> slurm) {
    this.directory = directory;
    environment = new HashMap<>(slurm);
    environment.putIfAbsent("LD_LIBRARY_PATH", standIn().toString());
    environment.putIfAbsent("NVML_STAND_IN", directory.resolve("gpus").toString());
    write("cgroup/cgroup.controllers", "cpuset cpu memory\n");
    write(SCOPE.replace("job_", "system/cpu.stat"), "usage_usec 1\n");
  }

  /** The directory of libnvidia-ml.so.1, which scripts/lab/nvml.c describes. */
  public static Path standIn() {
    return Path.of(
        new Command(
                List.of(Checkout.root() + "/scripts/lab/nvml"),
                System.getenv(),
                Duration.ofMinutes(9))
            .run()
            .strip());
  }

  /** Has the exporter started through {@code command}. */
  public MadeNode under(List<String> command) {
    launcher = command;
    return this;
  }

  /**
   * From now on a file changes as the kernel's do: with no event in its directory. A reader can
   * find it empty meanwhile.
   */
  public void changeFilesInPlace() {
    inPlace = true;
  }

  public MadeNode start(String... options) {
    List<String> command = new ArrayList<>(launcher);
    command.addAll(List.of(Checkout.dist() + "/bin/jobstats-node", "--node-name", "n1"));
    command.addAll(
        List.of("--proc-root", directory + "/proc", "--release-file", directory + "/release"));
    command.addAll(
        List.of(
            "--listen",
            target(0),
            "--gpu-listen",
            target(1),
            "--cgroup-root",
            directory + "/cgroup"));
    command.addAll(
        List.of("--sys-root", directory + "/sys", "--prolog-dir", directory + "/gpustat"));
    command.addAll(List.of("--gpfs-dir", directory + "/gpfs"));
    command.addAll(List.of(options));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("log").toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    try {
      process = builder.start();
    } catch (IOException e) {
      throw Failure.of("cannot start jobstats-node", e);
    }
    return this;
  }

  /** The {@code host:port} of the jobs' series for 0, and of the GPUs' for 1. */
  public String target(int which) {
    return "127.0.0.1:" + (port + which);
  }

  public long pid() {
    return Objects.requireNonNull(process).pid();
  }

  public String scrape(int which) {
    try {
      URLConnection connection =
          URI.create("http://" + target(which) + "/metrics").toURL().openConnection();
      connection.setConnectTimeout(10_000);
      connection.setReadTimeout(10_000);
      try (InputStream body = connection.getInputStream()) {
        return new String(body.readAllBytes(), UTF_8);
      }
    } catch (IOException e) {
      throw new Failure(
          "the scrape failed: "
              + Failure.reason(e)
              + ". "
              + TextFile.readUtf8(directory.resolve("log"), 1 << 20),
          e);
    }
  }

  /** Waits until a port has a line for each pattern, and returns its page. Both lack the quotes. */
  public String awaitLines(int which, String... patterns) {
    AtomicReference<String> page = new AtomicReference<>("");
    try {
      Awaitility.await()
          .atMost(Duration.ofSeconds(90))
          .pollInterval(Duration.ofMillis(300))
          .pollInSameThread()
          .ignoreExceptions()
          .until(
              () -> {
                page.set(scrape(which).replace("\"", ""));
                return Stream.of(patterns)
                    .allMatch(
                        line -> Pattern.compile("(?m)^" + line + "$").matcher(page.get()).find());
              });
    } catch (ConditionTimeoutException e) {
      throw new Failure(
          "no page had all of %s. The last:%n%s%s"
              .formatted(
                  List.of(patterns), page, TextFile.readUtf8(directory.resolve("log"), 1 << 20)),
          e);
    }
    return Objects.requireNonNull(page.get());
  }

  /**
   * The jobs that each NVIDIA GPU with an owner is served under, by {@code card} or {@code
   * card.slice}.
   */
  public Map<String, Set<Long>> owners() {
    return OWNED_GPU
        .matcher(scrape(1))
        .results()
        .collect(
            Collectors.groupingBy(
                gpu -> gpu.group(1) + (gpu.group(2).isEmpty() ? "" : "." + gpu.group(2)),
                Collectors.mapping(gpu -> Long.valueOf(gpu.group(3)), Collectors.toSet())));
  }

  /** Puts a made process into a job's cgroup. */
  public void process(long pid, long job) {
    write(
        "proc/" + pid + "/cgroup",
        "0::" + SCOPE.substring("cgroup".length()) + job + "/step_0/user/task_0\n");
  }

  /** Makes or changes the stat file of a running process. A later {@code pid} started later. */
  public void program(long pid, String name, double cpuSeconds) {
    write(
        "proc/" + pid + "/stat",
        "%d (%s) R 1 1 1 0 -1 4194304 9000 0 0 0 %d 0 0 0 20 0 1 0 %1$d%s\n"
            .formatted(
                pid,
                name,
                Math.round(cpuSeconds * 100),
                " 140737488355328".repeat(12) + " 0".repeat(18)));
  }

  /** Lists processes as those of a job's batch script. */
  public void tasks(long job, LongStream pids) {
    write(
        SCOPE + job + "/step_batch/user/task_0/cgroup.procs",
        pids.mapToObj(pid -> pid + "\n").collect(Collectors.joining()));
  }

  /**
   * Makes or changes the counters of a disk and an Ethernet port, which have both moved so much
   * each way.
   */
  public void traffic(long bytes) {
    write("sys/block/sda/device", "");
    write("sys/block/sda/stat", "1 0 %d 1 1 0 %1$d 1 0 1 1\n".formatted(bytes / 512));
    write("sys/class/net/eth0/device", "");
    write("sys/class/net/eth0/type", "1\n");
    write("sys/class/net/eth0/statistics/rx_bytes", bytes + "\n");
    write("sys/class/net/eth0/statistics/tx_bytes", bytes + "\n");
  }

  /** Makes a job's cgroup as it is on a node that has only one of its numbered steps. */
  public void step(long job, int step) {
    write(SCOPE + job + "/step_" + step + "/slurm/cpu.stat", "usage_usec 0\n");
    write(SCOPE + job + "/memory.stat", "anon 1\n");
    write(SCOPE + job + "/cpu.stat", "usage_usec 1\n");
  }

  /** Makes or changes a job of 2 CPUs and 4 GB, which has mapped a tenth of its page cache. */
  public void job(long id, double cpuSeconds, long bytes) {
    String job = SCOPE + id + "/";
    if (Files.notExists(directory.resolve(job))) {
      write(job + "cpuset.cpus.effective", "2-3\n");
      write(job + "memory.max", "4000000000\n");
      write(job + "memory.current", "3000000000\n");
      write(job + "memory.events", "low 0\nhigh 0\nmax 0\noom 0\noom_kill 0\n");
      write(job + "memory.swap.current", "0\n");
      write(job + "memory.swap.max", "max\n");
      write(job + "memory.swap.events", "high 0\nmax 0\nfail 0\n");
      Stream.of("cpu", "memory", "io").forEach(kind -> pressure(id, kind, 0));
      Stream.of("batch", "extern")
          .forEach(
              step -> {
                write(job + "step_" + step + "/slurm/cpu.stat", "usage_usec 0\n");
                write(job + "step_" + step + "/user/cgroup.procs", "");
                write(job + "step_" + step + "/user/task_special/cgroup.procs", "");
              });
    }
    write(
        job + "memory.stat",
        """
        anon %d
        file 2000000000
        kernel 0
        sock 0
        shmem 0
        file_mapped 200000000
        swapcached 0
        inactive_file 2000000000
        active_file 0
        unevictable 0
        slab_reclaimable 0
        %s\
        """
            .formatted(bytes, OTHER_COUNTS));
    write(
        job + "cpu.stat",
        "usage_usec %d\nuser_usec %1$d\nsystem_usec 0\n".formatted(Math.round(cpuSeconds * 1e6)));
  }

  public void pressure(long id, String kind, long seconds) {
    write(
        SCOPE + id + "/" + kind + ".pressure",
        "some avg10=0.00 avg60=0.00 avg300=0.00 total=" + seconds * 1_000_000 + "\n");
  }

  public void end(long id) {
    Run.of(List.of("rm", "-r", directory.resolve(SCOPE + id).toString()), Map.of(), "").checked();
  }

  /** Replaces a file in one step. */
  public void write(String name, String text) {
    try {
      Path file = directory.resolve(name);
      if (inPlace && Files.exists(file)) {
        Files.writeString(file, text);
        return;
      }
      Files.createDirectories(file.resolveSibling(".").normalize());
      Files.move(
          Files.writeString(Files.createTempFile(directory, "draft", ""), text),
          file,
          StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Failure.of("cannot write " + name, e);
    }
  }

  @Override
  public void close() {
    if (process != null) {
      // Under a launcher, the exporter can be a child of this process.
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().onExit().join();
    }
  }
}
