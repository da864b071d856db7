package jobstats.lab.soak;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToDoubleFunction;
import jobstats.lab.cluster.JobExporter;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MonitoredLab;

/** A steady stream of real jobs of several kinds. */
final class Traffic {
  private record Kind(String script, int jobs, String options) {}

  private static final String SLEEP = "sleep $seconds";
  private static final List<Kind> KINDS =
      List.of(
          new Kind(SLEEP, 1, "--mem=100M"),
          new Kind(
              "held=$(head -c ${seconds}M /dev/zero | tr '\\0' x); " + SLEEP + "; exit 1",
              1,
              "--mem=200M"),
          new Kind("timeout 0.3 sha256sum /dev/zero; " + SLEEP, 1, "--cpus-per-task=4"),
          new Kind(SLEEP, 1, "--gres=gpu:1"),
          new Kind(SLEEP, 1, "--gres=gpu:2"),
          new Kind("srun " + SLEEP, 1, "--nodes=2"),
          new Kind(SLEEP, 3, "--array=1-3"));

  /** One submission in so many never uses its GPU, and as many use theirs in turns. */
  private static final int RARE = 20;

  private final Set<Long> idle = ConcurrentHashMap.newKeySet();
  private final JobExporter exporter;
  private final Lab lab;
  private final SplittableRandom random;
  private int submitted;

  Traffic(MonitoredLab cluster, SplittableRandom random) {
    this.lab = cluster.lab();
    this.exporter = cluster.exporter();
    this.random = random;
  }

  void submitUntil(Instant end) {
    while (Instant.now().isBefore(end)) {
      switch (random.nextInt(RARE)) {
        case 0 -> idle.add(submitWithLoad(_ -> 0));
        case 1 ->
            submitWithLoad(
                _ -> Instant.now().getEpochSecond() / GuardRounds.TURN_SECONDS % 2 == 0 ? 0 : 70);
        default -> submit(KINDS.get(random.nextInt(KINDS.size())), random.nextInt(1, 20));
      }
      LockSupport.parkNanos(Duration.ofMillis(random.nextLong(200, 2500)).toNanos());
    }
  }

  void submitLast() {
    submit(KINDS.getFirst(), 10);
  }

  /** Jobs so far, each array task counted. */
  int submitted() {
    return submitted;
  }

  Set<Long> idle() {
    return idle;
  }

  private long submitWithLoad(IntToDoubleFunction load) {
    long job = submit(new Kind(SLEEP, 1, "--gres=gpu:1"), 45);
    exporter.setGpuLoad(job, load);
    return job;
  }

  private long submit(Kind kind, int seconds) {
    submitted += kind.jobs();
    return lab.submit("seconds=" + seconds + "\n" + kind.script(), kind.options());
  }
}
