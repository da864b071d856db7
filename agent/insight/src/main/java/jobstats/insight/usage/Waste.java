package jobstats.insight.usage;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Share;
import jobstats.insight.assessment.Standstill;
import jobstats.insight.assessment.Unused;

/** The main reason for which a job left hours unused, and what its owner can change. */
public enum Waste {
  NONE("", ""),
  STANDSTILL(
      "stood still", "End jobs that hang or have been left, and give them shorter time limits."),
  UNUSED_GPUS("left GPUs unused", "Ask only for the GPUs that the program uses."),
  LOW_GPU("kept GPUs mostly waiting", "Feed the GPUs faster, or ask for a smaller GPU or a slice."),
  UNUSED_NODES("left nodes unused", "Ask for fewer nodes, or start the program with srun."),
  LOW_CPU("kept cores mostly waiting", "Ask for fewer cores.");

  private static final double LOW_PERCENT = 50;

  public final String words;
  public final String remedy;

  Waste(String words, String remedy) {
    this.words = words;
    this.remedy = remedy;
  }

  /** None unless the data is complete and can show it. */
  static Waste of(Assessment job, Duration samplingPeriod) {
    if (!job.isConclusive(samplingPeriod)) {
      return NONE;
    }
    if (Standstill.of(job)
        .filter(still -> still.after() < 0.8 * (double) job.job().runSeconds())
        .isPresent()) {
      return STANDSTILL;
    }
    boolean unusedGpu = false;
    boolean unusedNode = false;
    for (Map.Entry<String, NodeUsage> node :
        job.summary().map(Summary::nodes).orElse(Map.of()).entrySet()) {
      for (GpuUsage gpu : node.getValue().gpus().values()) {
        unusedGpu |= Unused.gpu(gpu);
      }
      unusedNode |= Unused.node(job.summary().orElseThrow(), node.getKey(), node.getValue());
    }
    if (job.job().allocation().gpus() > 0) {
      return unusedGpu ? UNUSED_GPUS : isLow(job.efficiency().gpu()) ? LOW_GPU : NONE;
    }
    if (unusedNode && job.job().allocation().nodes() > 1) {
      return UNUSED_NODES;
    }
    return job.job().allocation().cpus() > 2 && isLow(job.efficiency().cpu()) ? LOW_CPU : NONE;
  }

  private static boolean isLow(Optional<Share> share) {
    return share.isPresent() && share.get().percent() < LOW_PERCENT;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** One that a later release has added is none. */
  public static Waste named(String key) {
    return Stream.of(values()).filter(waste -> waste.key().equals(key)).findAny().orElse(NONE);
  }
}
