package jobstats.lab.bench;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import jobstats.core.fault.Failure;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.RemoteWrite;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;

/** {@code guard --replay} over 30 days of 64 GPUs, against reading their loads a day at a time. */
final class ReplaySuite implements Suite {
  private static final int DAYS = 30;
  private static final int NODES = 16;
  private static final int GPUS_PER_NODE = 4;
  private static final int DAY = 86_400;

  /** Jobs whose id is a multiple of this hang after an hour. */
  private static final int HANGING = 8;

  private static final double MOST_RATIO = 1.5;

  @Override
  public List<Figure> run(Rig rig) {
    Rig.progress("loading " + DAYS + " days of GPU load");
    long end = Instant.now().getEpochSecond() - 60;
    long first = end - (long) DAYS * DAY;
    List<SyntheticJob> jobs = jobs(rig.lab().cluster(), first, end);
    rig.lab().sql(String.join(";", new JobMix(jobs).inserts()));
    try (RemoteWrite out = rig.prometheus().writer()) {
      for (long from = first; from < end; from += 3000) {
        for (SyntheticJob job : jobs) {
          write(out, job, Math.max(from, job.start()), Math.min(from + 3000, job.end()));
        }
      }
    }
    Site site =
        rig.install("replay")
            .set("guard.policies", "[{name: idle, warn_after: 1h, cancel_after: 2h}]");
    List<String> replay =
        List.of(site.bin("jobstats").toString(), "guard", "--replay", "-S", "now-31days", "-j");
    long cancelled =
        rig.lab()
            .run(replay.toArray(String[]::new))
            .checked()
            .lines()
            .filter(line -> line.contains("\"cancel\""))
            .count();
    long hung =
        jobs.stream()
            .filter(job -> job.id() % HANGING == 0 && job.end() - job.start() > 3.25 * 3600)
            .count();
    if (cancelled != hung) {
      throw new Failure("the replay cancels " + cancelled + " jobs, and " + hung + " hung");
    }

    List<String> read =
        new ArrayList<>(
            List.of(
                "curl",
                "--silent",
                "--fail",
                "--noproxy",
                "*",
                "--parallel",
                "--parallel-max",
                "2"));
    for (int day = 1; day <= DAYS; day++) {
      read.addAll(
          List.of(
              "--output",
              "/dev/null",
              rig.prometheus().url()
                  + "/api/v1/query?query=nvidia_gpu_duty_cycle%5B1d%5D&time="
                  + (first + (long) day * DAY)));
    }
    Race race = Race.run(read, replay, rig.lab().environment(), () -> {}, 5);
    return List.of(
        Figure.of("guard --replay, 30 days, " + jobs.size() + " jobs", race, "raw samples")
            .target("at most 1.5x", race.ratio() <= MOST_RATIO));
  }

  /** On each node, jobs of 1 to 12 hours follow one another. */
  private static List<SyntheticJob> jobs(String cluster, long first, long end) {
    SplittableRandom random = new SplittableRandom(30);
    List<SyntheticJob> jobs = new ArrayList<>();
    for (int node = 0; node < NODES; node++) {
      for (long start = first, stop = start + 3600;
          stop <= end;
          start = stop, stop += 3600L * random.nextInt(1, 13)) {
        jobs.add(
            new SyntheticJob(
                cluster,
                100_000 + jobs.size(),
                start,
                stop,
                List.of(Host.named("g" + node)),
                4,
                GPUS_PER_NODE,
                0));
      }
    }
    return jobs;
  }

  private static void write(RemoteWrite out, SyntheticJob job, long from, long to) {
    long[] times =
        LongStream.iterate(from, time -> time < to, time -> time + 30)
            .map(time -> time * 1000)
            .toArray();
    double[] loads =
        LongStream.of(times)
            .mapToDouble(
                time ->
                    job.id() % HANGING == 0 && time / 1000 > job.start() + 3600
                        ? 0
                        : 50 + time / 30_000 % 47)
            .toArray();
    for (int gpu = 0; gpu < GPUS_PER_NODE && times.length > 0; gpu++) {
      out.add(
          "nvidia_gpu_duty_cycle",
          Map.of(
              "cluster",
              job.cluster(),
              "instance",
              job.hosts().getFirst().name() + ":9445",
              "minor_number",
              Integer.toString(gpu),
              "jobid",
              Long.toString(job.id())),
          times,
          loads);
    }
  }
}
