package jobstats.cli.report;

import java.util.Optional;
import jobstats.core.job.JobState;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.Evidence;
import jobstats.insight.assessment.Share;

/** What an array's report keeps of each task. Shares are in percent, and NaN if unknown. */
record TaskRow(
    long index,
    JobState state,
    Evidence evidence,
    long seconds,
    float cpu,
    float memory,
    float gpu,
    float gpuMemory) {
  static TaskRow of(Assessment task) {
    Efficiency use = task.efficiency();
    String label = task.job().label();
    return new TaskRow(
        Long.parseLong(label.substring(label.indexOf('_') + 1)),
        task.attempt().state(),
        task.evidence(),
        task.job().runSeconds(),
        percent(use.cpu()),
        percent(use.memory()),
        percent(use.gpu()),
        percent(use.gpuMemory()));
  }

  private static float percent(Optional<Share> share) {
    return share.map(Share::percent).orElse(Double.NaN).floatValue();
  }
}
