package jobstats.insight.diagnosis;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Evidence;

/**
 * Some of a job's GPUs stopped working for good, while others went on.
 *
 * @param first the one that stopped first
 * @param after the second from the job's start at which it did
 * @param laterLoad of the others from then on, in percent; NaN if GPUs stopped at different times,
 *     as separate tasks do
 */
record GpuStop(JobGpu first, int count, long after, double laterLoad) {
  private static final long TOGETHER_SECONDS = 300;

  /** Only complete data shows one. */
  static Optional<GpuStop> of(Diagnosis diagnosis) {
    Assessment job = diagnosis.job();
    List<JobGpu> stopped =
        diagnosis.gpus().stream()
            .filter(gpu -> gpu.usage().stoppedAfter().isPresent())
            .sorted(Comparator.comparingLong(GpuStop::after))
            .toList();
    if (stopped.isEmpty() || job.evidence() != Evidence.COMPLETE) {
      return Optional.empty();
    }
    JobGpu first = stopped.getFirst();
    double others =
        diagnosis.gpus().stream()
            .filter(gpu -> gpu.usage().stoppedAfter().isEmpty() && !diagnosis.isUnused(gpu.usage()))
            .mapToDouble(JobGpu::load)
            .average()
            .orElse(Double.NaN);
    // A summary has only means. If all worked alike until then, the others' surplus is from
    // afterwards:
    // means of 30% and 80%, with half the time left, give 100%.
    double left = 1 - (double) after(first) / (double) job.job().runSeconds();
    double later = Math.min(100, Math.max(others, (others - first.load()) / left));
    boolean together = after(stopped.getLast()) - after(first) <= TOGETHER_SECONDS;
    return left > 0
        ? Optional.of(
            new GpuStop(first, stopped.size(), after(first), together ? later : Double.NaN))
        : Optional.empty();
  }

  String words() {
    return first.wordsAmong(count);
  }

  private static long after(JobGpu gpu) {
    return gpu.usage().stoppedAfter().orElseThrow();
  }
}
