package jobstats.lab.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jobstats.core.fault.Failure;
import jobstats.core.series.NodeMetric;
import jobstats.core.text.Figures;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MadeNode;
import jobstats.lab.cluster.Proc;

/**
 * jobstats-node with 128 jobs, 2,000 processes and 8 GPUs, on made files and a stand-in driver.
 * Every process is busy, and every job has five programs and a mapped file. A job is replaced at
 * each scrape. It runs for two minutes, or for {@code NODE_MINUTES}.
 */
final class NodeSuite implements Suite {
  private static final int JOBS = 128;
  private static final int GPUS = 8;
  private static final int PROCESSES = 2000;
  private static final int PROGRAMS = 5;

  /** What a job has without programs, threads, traffic and further peaks of memory. */
  private static final int PLAIN_SERIES = 26;

  private static final Pattern OF_A_JOB =
      Pattern.compile("(?m)^\\w+\\{jobid=\"(\\d+)\"(?!.*,gpu=)");
  private static final Map<String, String> EIGHT_GPUS =
      Map.of(
          "LAB_N1_GRES", "gpu:8", "LAB_N1_GRES_CONF", "NodeName=n1 Name=gpu File=DEV/nvidia[0-7]");
  private static final Duration SCRAPE = Duration.ofSeconds(15);

  /** A 128th of the node, with the job that has had it since {@code round}. */
  private record Place(int index, int job, int round) {
    LongStream pids() {
      return LongStream.range(index * PROCESSES / JOBS, (index + 1) * PROCESSES / JOBS)
          .map(process -> 1000L + (long) PROCESSES * round + process);
    }
  }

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
      List<Place> places = new ArrayList<>();
      IntStream.range(0, JOBS).forEach(index -> places.add(new Place(index, index + 1, 0)));
      work(node, places, 0);
      IntStream.range(0, GPUS).forEach(gpu -> node.write("gpustat/" + gpu, (gpu + 1) + " 1000\n"));
      IntStream.rangeClosed(1, GPUS).forEach(id -> node.process(id, id));
      node.changeFilesInPlace();
      node.start();
      LockSupport.parkNanos(SCRAPE.toNanos());
      double cpuBefore = Proc.of(node.pid()).orElseThrow().cpuSeconds();
      long began = System.nanoTime();
      List<Duration> scrapes = new ArrayList<>();
      long mostSeries = 0;
      String jobs = "";
      for (int round = 1; System.nanoTime() - began < length.toNanos(); round++) {
        long asked = System.nanoTime();
        jobs = node.scrape(0);
        scrapes.add(Duration.ofNanos(System.nanoTime() - asked));
        require(jobs, "cgroup_cpu_total_seconds{", JOBS);
        require(node.scrape(1), "nvidia_gpu_jobId{", GPUS);
        mostSeries = Math.max(mostSeries, mostSeriesOfAJob(jobs));
        int index = GPUS + (round - 1) % (JOBS - GPUS);
        node.end(places.set(index, new Place(index, JOBS + round, round)).job());
        work(node, places, round);
        LockSupport.parkNanos(SCRAPE.toNanos());
      }
      double share =
          100
              * (Proc.of(node.pid()).orElseThrow().cpuSeconds() - cpuBefore)
              / ((System.nanoTime() - began) / 1e9);
      long peak = Proc.peakBytes(node.pid());
      long named =
          jobs.lines().filter(line -> line.startsWith(NodeMetric.RUNNING_THREADS.metric())).count();
      Duration usual = scrapes.stream().sorted().toList().get(scrapes.size() / 2);
      return List.of(
          Figure.of(
                  "jobstats-node over " + length.toMinutes() + " minutes",
                  Figures.fixed(share, 2) + "% of a core")
              .target("under 1.5%", share < 1.5),
          Figure.of("  its peak memory", Figures.fixed(peak / 1e6, 1) + " MB")
              .target("under 45 MB", peak < 45_000_000),
          Figure.of("  the most series of a job", Long.toString(mostSeries))
              .target(
                  "at most a quarter more than " + PLAIN_SERIES, mostSeries <= 1.25 * PLAIN_SERIES),
          Figure.of("  jobs whose processes were read", Long.toString(named))
              .target("all but the newest few", named >= JOBS - 4),
          Figure.of("  a scrape", usual.toMillis() + " ms")
              .target("under 50 ms", usual.toMillis() < 50));
    } finally {
      rig.lab().run("rm", "-rf", directory.toString());
    }
  }

  /** Each process has kept a core busy since its job came. */
  private static void work(MadeNode node, List<Place> places, int round) {
    node.traffic(1_000_000_000L * round);
    for (Place place : places) {
      long seconds = 1 + (round - place.round()) * SCRAPE.toSeconds();
      place.pids().forEach(pid -> node.program(pid, "program-" + pid % PROGRAMS, (double) seconds));
      node.job(place.job(), (double) (seconds * place.pids().count()), 1_000_000_000);
      if (place.round() == round) {
        node.write(
            "proc/" + place.pids().min().orElseThrow() + "/status",
            "Uid:\t1000\t1000\t1000\t1000\n");
        node.tasks(place.job(), place.pids());
      }
    }
  }

  /** Those of its GPUs aside. */
  private static long mostSeriesOfAJob(String page) {
    return Collections.max(
        OF_A_JOB
            .matcher(page)
            .results()
            .collect(Collectors.groupingBy(series -> series.group(1), Collectors.counting()))
            .values());
  }

  private static void require(String page, String start, int count) {
    long found = page.lines().filter(line -> line.startsWith(start)).count();
    if (found != count) {
      throw new Failure("a scrape has " + found + " series " + start + "...}, not " + count);
    }
  }
}
