package jobstats.insight.diagnosis;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The least busy of the GPUs that worked to a job's end.
 *
 * @param othersLoad the median of the others, in percent
 */
record Straggler(JobGpu gpu, double othersLoad) {
  static Optional<Straggler> of(Diagnosis diagnosis) {
    List<JobGpu> working =
        diagnosis.gpus().stream()
            .filter(
                gpu ->
                    gpu.usage().utilization().isPresent()
                        && gpu.usage().stoppedAfter().isEmpty()
                        && !diagnosis.isUnused(gpu.usage()))
            .sorted(Comparator.comparingDouble(JobGpu::load))
            .toList();
    return working.size() < 2
        ? Optional.empty()
        : Optional.of(
            new Straggler(working.getFirst(), working.get((working.size() + 1) / 2).load()));
  }
}
