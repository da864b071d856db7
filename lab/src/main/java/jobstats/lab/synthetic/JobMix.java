package jobstats.lab.synthetic;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import jobstats.core.job.Job;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.RemoteWrite;

/** Some synthetic jobs, which are not none. */
public record JobMix(List<SyntheticJob> jobs) {
  public static final Duration SAMPLING_PERIOD = Duration.ofMillis(Signal.STEP);

  private static final int SHORTEST_SECONDS = 120;
  private static final int LONGEST_SECONDS = 7200;
  private static final int SPREAD_SECONDS = 6 * 3600;

  /** Under the hour that Prometheus looks back before it takes a sample as out of order. */
  private static final long LOAD_STEP_MILLIS = Duration.ofMinutes(50).toMillis();

  private record Draw(long start, Noise noise) {}

  /**
   * Jobs of 2 minutes to 2 hours in the 8 hours before {@code end}: 60% on one node, 15% on up to
   * eight and 25% on GPUs. The same arguments give the same jobs.
   */
  public static JobMix mixed(String cluster, long firstId, int count, Instant end, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    long latestStart = end.getEpochSecond() - LONGEST_SECONDS;
    List<Draw> draws = new ArrayList<>();
    for (long start :
        random.longs(count, latestStart - SPREAD_SECONDS, latestStart).sorted().toArray()) {
      draws.add(new Draw(start, new Noise(random.nextLong())));
    }
    return placed(cluster, firstId, draws);
  }

  /** The same mix, of which {@code perSecond} jobs end in each second from {@code firstEnd} on. */
  public static JobMix streaming(
      String cluster, long firstId, int count, Instant firstEnd, int perSecond) {
    SplittableRandom random = new SplittableRandom(firstId);
    List<Draw> draws = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Noise noise = new Noise(random.nextLong());
      draws.add(new Draw(firstEnd.getEpochSecond() + i / perSecond - seconds(noise), noise));
    }
    draws.sort(Comparator.comparingLong(Draw::start));
    return placed(cluster, firstId, draws);
  }

  private static long seconds(Noise noise) {
    return Math.round(
        SHORTEST_SECONDS * Math.pow((double) LONGEST_SECONDS / SHORTEST_SECONDS, noise.at(0)));
  }

  private static JobMix placed(String cluster, long firstId, List<Draw> inOrderOfStart) {
    NodePool cpuNodes = new NodePool("c");
    NodePool gpuNodes = new NodePool("g");
    List<SyntheticJob> jobs = new ArrayList<>();
    for (Draw draw : inOrderOfStart) {
      Noise noise = draw.noise();
      long start = draw.start();
      long stop = start + seconds(noise);
      double kind = noise.at(1);
      boolean gpu = kind >= 0.75;
      List<Host> hosts =
          gpu
              ? gpuNodes.take(noise.oneOf(2, 1, 1, 1, 2), start, stop)
              : cpuNodes.take(kind < 0.6 ? 1 : noise.oneOf(2, 2, 2, 4, 8), start, stop);
      jobs.add(
          new SyntheticJob(
              cluster,
              firstId + jobs.size(),
              start,
              stop,
              hosts,
              noise.oneOf(3, 1, 4, 8, 32),
              gpu ? noise.oneOf(4, 1, 1, 2, 4) : 0,
              noise.seed()));
    }
    return new JobMix(List.copyOf(jobs));
  }

  public static JobMix of(SyntheticJob... jobs) {
    return new JobMix(List.of(jobs));
  }

  /** The jobs as accounting describes them. */
  public List<Job> accounted() {
    return jobs.stream().map(SyntheticJob::job).toList();
  }

  /**
   * Pushes every sample, in order of time across jobs. An empty server then stores them as it would
   * scraped ones, and a benchmark does not measure its slower out-of-order path.
   */
  public void load(MetricsServer server, GpuForm form) {
    load(server, form, List.of(), Instant.EPOCH);
  }

  /** As {@link #load}, without the samples before {@code since}. */
  public void loadSince(MetricsServer server, Instant since) {
    load(server, GpuForm.LABEL, List.of(), since);
  }

  /** As {@link #load}, with the GPUs' power and each node's {@link Sockets}. */
  public void loadWithPower(MetricsServer server, GpuForm form) {
    Map<Host, List<SyntheticJob>> byHost = new HashMap<>();
    jobs.forEach(
        job ->
            job.hosts()
                .forEach(host -> byHost.computeIfAbsent(host, _ -> new ArrayList<>()).add(job)));
    load(
        server,
        form,
        byHost.entrySet().stream()
            .map(entry -> new Sockets(entry.getKey(), entry.getValue()))
            .toList(),
        Instant.EPOCH);
  }

  private void load(MetricsServer server, GpuForm form, List<Sockets> nodes, Instant since) {
    long first =
        Math.max(
            since.toEpochMilli(),
            jobs.stream().mapToLong(SyntheticJob::start).min().orElseThrow() * 1000);
    long last = jobs.stream().mapToLong(SyntheticJob::end).max().orElseThrow() * 1000;
    try (RemoteWrite out = server.writer()) {
      for (long from = first; from <= last; from += LOAD_STEP_MILLIS) {
        long to = from + LOAD_STEP_MILLIS - 1;
        for (SyntheticJob job : jobs) {
          if (job.start() * 1000 <= to && job.end() * 1000 >= from) {
            job.write(out, form, !nodes.isEmpty(), from, to);
          }
        }
        for (Sockets node : nodes) {
          node.write(out, from, to);
        }
      }
    }
  }

  /** Statements that add the jobs to Slurm's job table, completed and without a comment. */
  public List<String> inserts() {
    return JobRows.inserts(jobs);
  }
}
