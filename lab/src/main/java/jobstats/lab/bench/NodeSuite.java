package jobstats.lab.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jobstats.core.fault.Failure;
import jobstats.core.text.Figures;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MadeNode;
import jobstats.lab.cluster.Proc;

/**
 * jobstats-node with 128 jobs and 8 GPUs, on made files and a stand-in driver. A job is replaced at
 * each scrape. It runs for two minutes, or for {@code NODE_MINUTES}.
 */
final class NodeSuite implements Suite {
  private static final int JOBS = 128;
  private static final int GPUS = 8;
  private static final Map<String, String> EIGHT_GPUS =
      Map.of(
          "LAB_N1_GRES", "gpu:8", "LAB_N1_GRES_CONF", "NodeName=n1 Name=gpu File=DEV/nvidia[0-7]");
  private static final Duration SCRAPE = Duration.ofSeconds(15);

  @Override
  public List<Figure> run(Rig rig) {
    Duration length =
        Duration.ofMinutes(Long.parseLong(System.getenv().getOrDefault("NODE_MINUTES", "2")));
    // A tmpfs is the nearest thing to the kernel's own files.
    Path directory = Path.of(rig.lab().run("mktemp", "-d", "-p", "/dev/shm").checked().strip());
    try (Lab lab = Lab.start(EIGHT_GPUS, List.of());
        MadeNode node = new MadeNode(directory, lab.environment())) {
      node.write(
          "gpus",
          IntStream.range(0, GPUS)
              .mapToObj(gpu -> gpu + " 80 9000 400 0 hopper pid=" + (gpu + 1) + "\n")
              .collect(Collectors.joining()));
      IntStream.rangeClosed(1, JOBS).forEach(id -> node.job(id, id, 1_000_000_000));
      IntStream.range(0, GPUS).forEach(gpu -> node.write("gpustat/" + gpu, (gpu + 1) + " 1000\n"));
      IntStream.rangeClosed(1, GPUS).forEach(id -> node.process(id, id));
      node.start();
      LockSupport.parkNanos(SCRAPE.toNanos());
      double cpuBefore = Proc.of(node.pid()).orElseThrow().cpuSeconds();
      long began = System.nanoTime();
      List<Duration> scrapes = new ArrayList<>();
      for (int round = 1; System.nanoTime() - began < length.toNanos(); round++) {
        long asked = System.nanoTime();
        String jobs = node.scrape(0);
        scrapes.add(Duration.ofNanos(System.nanoTime() - asked));
        require(jobs, "cgroup_cpu_total_seconds{", JOBS);
        require(node.scrape(1), "nvidia_gpu_jobId{", GPUS);
        node.end(GPUS + round);
        node.job(JOBS + round, 1, 1_000_000_000);
        LockSupport.parkNanos(SCRAPE.toNanos());
      }
      double share =
          100
              * (Proc.of(node.pid()).orElseThrow().cpuSeconds() - cpuBefore)
              / ((System.nanoTime() - began) / 1e9);
      long peak = Proc.peakBytes(node.pid());
      Duration usual = scrapes.stream().sorted().toList().get(scrapes.size() / 2);
      return List.of(
          Figure.of(
                  "jobstats-node over " + length.toMinutes() + " minutes",
                  Figures.fixed(share, 2) + "% of a core")
              .target("under 1%", share < 1),
          Figure.of("  its peak memory", Figures.fixed(peak / 1e6, 1) + " MB")
              .target("under 40 MB", peak < 40_000_000),
          Figure.of("  a scrape", usual.toMillis() + " ms")
              .target("under 50 ms", usual.toMillis() < 50));
    } finally {
      rig.lab().run("rm", "-rf", directory.toString());
    }
  }

  private static void require(String page, String start, int count) {
    long found = page.lines().filter(line -> line.startsWith(start)).count();
    if (found != count) {
      throw new Failure("a scrape has " + found + " series " + start + "...}, not " + count);
    }
  }
}
