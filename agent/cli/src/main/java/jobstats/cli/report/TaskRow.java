package jobstats.cli.report;

import java.util.Optional;
import jobstats.core.job.JobState;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.Evidence;
import jobstats.insight.assessment.Share;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Grade;

/** What an array's report keeps of each task. Shares are in percent, and NaN if unknown. */
record TaskRow(
    long index,
    JobState state,
    Evidence evidence,
    long seconds,
    float cpu,
    float memory,
    float gpu,
    float gpuMemory,
    Grade cpuGrade,
    Grade gpuGrade) {
  static TaskRow of(Diagnosis diagnosis) {
    Assessment task = diagnosis.job();
    Efficiency efficiency = task.efficiency();
    String label = task.job().label();
    return new TaskRow(
        Long.parseLong(label.substring(label.indexOf('_') + 1)),
        task.attempt().state(),
        task.evidence(),
        task.job().runSeconds(),
        percent(efficiency.cpu()),
        percent(efficiency.memory()),
        percent(efficiency.gpu()),
        percent(efficiency.gpuMemory()),
        diagnosis.cpuGrade(),
        diagnosis.gpuGrade());
  }

  private static float percent(Optional<Share> share) {
    return share.map(Share::percent).orElse(Double.NaN).floatValue();
  }
}
