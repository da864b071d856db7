package jobstats.cli.report;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import jobstats.core.job.JobDetails;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.SacctRow;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.insight.notes.Rules;

/** Jobs to report on, made from sacct's own forms. */
final class Jobs {
  static final long START = 1_772_582_160;
  static final double GB = 1 << 30;
  static final Look PLAIN = new Look(false, true, false, ZoneOffset.UTC);

  private Jobs() {}

  /**
   * An hour on one node with 8 cores and 32 GB, but for {@code changes}: fields and their texts, in
   * turn.
   */
  static JobDetails details(String... changes) {
    Map<Field, String> fields = new EnumMap<>(Field.class);
    List<String> usual =
        List.of(
            "JOB_ID",
            "4711",
            "RAW_ID",
            "4711",
            "CLUSTER",
            "lab",
            "USER",
            "user1",
            "ACCOUNT",
            "physics",
            "NAME",
            "relax",
            "STATE",
            "COMPLETED",
            "PARTITION",
            "main",
            "QOS",
            "normal",
            "START",
            "" + START,
            "END",
            "" + (START + 3600),
            "NODES",
            "1",
            "NODE_LIST",
            "n1",
            "TRES",
            "cpu=8,mem=32G,node=1",
            "TIME_LIMIT",
            "90");
    for (List<String> pairs : List.of(usual, List.of(changes))) {
      for (int i = 0; i < pairs.size(); i += 2) {
        fields.put(Field.valueOf(pairs.get(i)), pairs.get(i + 1));
      }
    }
    return new SacctRow(fields).details(Instant.ofEpochSecond(START + 3600), false);
  }

  /** A node of 8 cores and 32 GB over an hour, with a GPU for each of {@code gpuLoads}. */
  static NodeUsage node(double busyCores, double gigabytes, double... gpuLoads) {
    Map<String, GpuUsage> gpus = new TreeMap<>();
    for (double load : gpuLoads) {
      gpus.put(
          "" + gpus.size(),
          new GpuUsage(
              OptionalDouble.of(80 * GB),
              OptionalDouble.of(load * 0.6 * GB),
              OptionalDouble.of(load)));
    }
    return new NodeUsage(
        OptionalDouble.of(32 * GB),
        OptionalDouble.of(gigabytes * GB),
        OptionalDouble.of(busyCores * 3600),
        OptionalDouble.of(8),
        gpus);
  }

  static Subject measured(JobDetails details, NodeUsage... nodes) {
    Map<String, NodeUsage> byName = new HashMap<>();
    for (NodeUsage node : nodes) {
      byName.put("n" + (byName.size() + 1), node);
    }
    return Subject.measured(
        details, new Summary(byName, 3600, details.job().allocation().gpus(), false));
  }

  static Layout layout(Look look) {
    return new Layout(look, Rules.builtIn(), Duration.ofSeconds(30));
  }

  static String report(Subject subject) {
    return report(subject, PLAIN);
  }

  static String report(Subject subject, Look look) {
    return layout(look).job(subject, _ -> {}, _ -> {});
  }
}
