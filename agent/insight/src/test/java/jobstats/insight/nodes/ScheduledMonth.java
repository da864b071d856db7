package jobstats.insight.nodes;

import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import jobstats.core.job.JobState;

/**
 * A month from a queue, and unlike {@link MadeNodeMonth} in its other choices too. Users submit in
 * bursts whose input wanders, the first free nodes are taken, a slow node causes timeouts, healthy
 * nodes differ by a few percent, and on some days the file system slows or fails everybody.
 */
final class ScheduledMonth {
  private static final int SLOTS = 2;

  private ScheduledMonth() {}

  static NodeReport report(long seed, int nodes, Set<Integer> slow) {
    Random random = new Random(seed);
    MadeAttempts made = new MadeAttempts();
    double[] speed = random.doubles(nodes, 0.97, 1.03).toArray();
    slow.forEach(node -> speed[node] = 1.3);
    double[] storms = random.doubles(120).toArray();
    double[] base = random.doubles(150, 1, 8).map(hours -> 3600 * hours).toArray();
    double[] input = new double[base.length];
    long[] freeAt = new long[nodes * SLOTS];
    long id = 1;
    for (long now = 0;
        now < MadeAttempts.MONTH;
        now += (long) (random.nextExponential() * 130_000 / nodes)) {
      int script = (int) Math.min(base.length - 1, 35 * random.nextExponential());
      input[script] = 0.9 * input[script] + 0.06 * random.nextGaussian();
      int width = script % 7 == 3 ? 4 : 1;
      int jobs = 1 + (int) (random.nextExponential() * (script % 3 == 0 ? 20 : 4) / width);
      boolean array = script % 2 == 0;
      long leader = id;
      for (int task = 0; task < jobs; task++, id++) {
        long time = now;
        int[] slots =
            IntStream.range(0, freeAt.length)
                .filter(slot -> freeAt[slot] <= time)
                .limit((long) width * SLOTS)
                .toArray();
        if (slots.length < width * SLOTS) {
          break;
        }
        int[] taken = width == 1 ? new int[] {slots[0]} : slots;
        int[] own = Arrays.stream(taken).map(slot -> slot / SLOTS).distinct().toArray();
        double storm = storms[(int) (now / 21_600)];
        double delay = random.nextInt(12) == 0 ? Math.pow(random.nextDouble(), -0.7) : 1;
        double seconds =
            base[script]
                * Math.exp(input[script])
                * delay
                * (storm < 0.06 ? 1.7 : 1)
                * (1 + (0.05 + script % 5 * 0.08) * (2 * random.nextDouble() - 1))
                * Arrays.stream(own).mapToDouble(node -> speed[node]).max().orElseThrow();
        long limit = (long) (1.5 * base[script]);
        boolean fails = random.nextDouble() < (storm > 0.98 ? 0.8 : script == 4 ? 0.5 : 0.04);
        long ran = Math.min(limit, (long) (fails ? seconds * random.nextDouble() : seconds));
        Arrays.stream(taken).forEach(slot -> freeAt[slot] = time + ran);
        made.add(
            array ? leader + "_" + task : Long.toString(id),
            script % 25,
            script,
            Arrays.stream(own).mapToObj("n%03d"::formatted).toList(),
            now,
            ran,
            fails ? JobState.FAILED : ran == limit ? JobState.TIMEOUT : JobState.COMPLETED,
            Optional.empty());
      }
    }
    return SuspectSearch.of(made.runs, Map.of(), ZoneOffset.UTC);
  }
}
