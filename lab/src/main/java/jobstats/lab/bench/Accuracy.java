package jobstats.lab.bench;

import java.util.List;
import java.util.Map;
import jobstats.core.fault.Failure;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.lab.synthetic.SyntheticJob;
import jobstats.lab.truth.Numbers;

/**
 * How far summaries lie from the true ones. A figure that is missing counts as 0.
 *
 * @param exact jobs whose every figure is right
 * @param memoryPercent the worst error of a peak of CPU or GPU memory
 * @param gpuPoints the worst error of a GPU's utilization, in points of percent
 */
record Accuracy(int exact, double memoryPercent, double gpuPoints) {
  /** Of one summary for each job, in the jobs' order. */
  static Accuracy of(List<SyntheticJob> jobs, List<Json> summaries) {
    if (summaries.size() != jobs.size()) {
      throw new Failure(summaries.size() + " summaries came back for " + jobs.size() + " jobs");
    }
    int exact = 0;
    double memoryPercent = 0;
    double gpuPoints = 0;
    for (int i = 0; i < jobs.size(); i++) {
      Map<String, Double> found = Numbers.of(summaries.get(i));
      boolean right = true;
      for (Map.Entry<String, Double> truth :
          Numbers.of(SummaryJson.classicKeys(SummaryJson.write(jobs.get(i).truth()))).entrySet()) {
        double error = Math.abs(found.getOrDefault(truth.getKey(), 0.0) - truth.getValue());
        if (error > 0) {
          right = false;
          if (truth.getKey().contains("used_memory")) {
            memoryPercent = Math.max(memoryPercent, 100 * error / truth.getValue());
          } else if (truth.getKey().contains("gpu_utilization")) {
            gpuPoints = Math.max(gpuPoints, error);
          }
        }
      }
      exact += right ? 1 : 0;
    }
    return new Accuracy(exact, memoryPercent, gpuPoints);
  }
}
