package jobstats.insight.nodes;

import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import jobstats.core.job.JobState;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.IdleEnd;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;

/** A month of made runs on 200 nodes. A test switches on what makes it hard. */
final class MadeNodeMonth {
  private static final long SECONDS = MadeAttempts.MONTH;
  static final int NODES = 200;

  int submissions = 8000;
  int users = 30;
  int workloads = 90;
  double leastNoise = 0.03;
  double mostNoise = 0.3;
  boolean heavyTails;
  boolean drift;
  boolean arrays;
  boolean wideJobs;
  boolean unevenUse;
  boolean brokenScripts;
  boolean gpus;
  IntFunction<String> name = node -> "n%03d".formatted(node);

  /** The factor on the time of a run, by its node. */
  IntToDoubleFunction hardware = _ -> 1;

  Set<Integer> slow = Set.of();
  long slowSince;

  /** Of the slow nodes, only this GPU is slow; all are if it is -1. */
  int slowGpu = -1;

  Set<Integer> failing = Set.of();
  Map<String, NodeDescription> described = Map.of();

  private final SplittableRandom random;
  private final MadeAttempts made = new MadeAttempts();
  private long id = 1;

  private record Script(
      int number,
      double seconds,
      double noise,
      double trend,
      long changesAt,
      int nodes,
      int tasks,
      double failures) {}

  MadeNodeMonth(long seed) {
    random = new SplittableRandom(seed);
  }

  NodeReport report() {
    List<Script> scripts = IntStream.range(0, workloads).mapToObj(this::script).toList();
    for (int i = 0; i < submissions; i++) {
      double pick = random.nextDouble();
      submit(scripts.get((int) (workloads * (unevenUse ? pick * pick * pick : pick))));
    }
    return SuspectSearch.of(made.runs, described, ZoneOffset.UTC);
  }

  private Script script(int number) {
    return new Script(
        number,
        600 * Math.exp(3 * random.nextDouble()),
        leastNoise * Math.pow(mostNoise / leastNoise, random.nextDouble()),
        drift ? random.nextGaussian() * 0.5 : 0,
        drift && random.nextBoolean() ? random.nextLong(SECONDS) : SECONDS,
        wideJobs && number % 2 == 0 ? 1 << random.nextInt(1, 5) : 1,
        arrays && number % 4 == 1 ? random.nextInt(4, 40) : 1,
        brokenScripts && number % users == 3 ? 0.7 : 0.03);
  }

  private void submit(Script script) {
    long time = random.nextLong(SECONDS - 86_400);
    double pick = random.nextDouble();
    int first =
        (int) ((NODES - script.nodes() + 1) * (unevenUse ? pick * (0.4 + 0.6 * pick) : pick));
    // One user tries large inputs, most of which fail, on a favourite node.
    boolean pinned = brokenScripts && script.number() % users == 5 && random.nextInt(3) == 0;
    double level =
        script.trend() * (double) time / SECONDS
            + (time > script.changesAt() ? 0.9 : 0)
            + (script.tasks() > 1 ? 0.4 * random.nextGaussian() : 0)
            + (pinned ? 1 : 0);
    boolean allFail = random.nextDouble() < (pinned ? 0.6 : script.failures());
    long leader = id;
    for (int task = 0; task < script.tasks(); task++) {
      int node = pinned ? 7 : (first + task / 16) % NODES;
      String label = script.tasks() > 1 ? leader + "_" + task : Long.toString(id);
      run(script, label, time + task, node, level, allFail);
    }
  }

  private void run(Script script, String label, long time, int first, double level, boolean fails) {
    List<Integer> nodes = IntStream.range(first, first + script.nodes()).boxed().toList();
    int gpu = random.nextInt(4);
    boolean slowed = time >= slowSince && (slowGpu < 0 || gpu == slowGpu);
    double factor =
        nodes.stream()
            .mapToDouble(
                node -> hardware.applyAsDouble(node) * (slowed && slow.contains(node) ? 1.3 : 1))
            .max()
            .orElseThrow();
    // Student's t with two degrees of freedom, which has no variance.
    double noise = random.nextGaussian() / (heavyTails ? Math.sqrt(random.nextExponential()) : 1);
    long seconds =
        (long)
            (script.seconds()
                * factor
                * Math.exp(level + Math.clamp(script.noise() * noise, -4, 4)));
    boolean failed = fails || (!Collections.disjoint(nodes, failing) && random.nextInt(3) == 0);
    id++;
    made.add(
        label,
        script.number() % users,
        script.number(),
        nodes.stream().map(name::apply).toList(),
        time,
        seconds,
        failed ? JobState.FAILED : JobState.COMPLETED,
        gpus && random.nextInt(10) > 0
            ? Optional.of(summary(name.apply(first), gpu, factor > 1.2))
            : Optional.empty());
  }

  private static Summary summary(String node, int gpu, boolean throttled) {
    OptionalDouble none = OptionalDouble.empty();
    NodeUsage usage =
        new NodeUsage(none, none, none, none, Map.of("" + gpu, new GpuUsage(none, none, none)));
    return new Summary(
        Map.of(node, usage),
        1,
        0,
        1,
        Seen.ALL,
        throttled ? Map.of(Symptom.THROTTLED, 40.0) : Map.of(),
        IdleEnd.NONE);
  }
}
