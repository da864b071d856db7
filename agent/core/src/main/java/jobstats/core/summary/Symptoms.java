package jobstats.core.summary;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import jobstats.core.job.Job;
import jobstats.core.series.NodeMetric;
import jobstats.core.series.Quantity;

/** Works out a job's symptoms: the mean of its GPUs, and the worst of its nodes. */
final class Symptoms {
  private Symptoms() {}

  static Map<Symptom, Double> of(Job job, List<DeviceReadings> nodes, List<DeviceReadings> gpus) {
    if (gpus.isEmpty() && nodes.stream().allMatch(node -> node.exact().values().isEmpty())) {
      return Map.of();
    }
    Map<Symptom, Double> found = new EnumMap<>(Symptom.class);
    for (Symptom symptom : Symptom.values()) {
      OptionalDouble value =
          switch (symptom) {
            case SM -> each(gpus, gpu -> gpu.value(Quantity.GPU_SM_ACTIVITY)).average();
            case TENSOR -> each(gpus, gpu -> gpu.value(Quantity.GPU_TENSOR_ACTIVITY)).average();
            case THROTTLED ->
                each(gpus, gpu -> gpu.exact().percent(NodeMetric.GPU_THROTTLED, job)).average();
            case OOM_KILLS ->
                each(nodes, node -> node.exact().get(NodeMetric.OOM_KILLS)).reduce(Double::sum);
            case CPU_WAIT -> worstWait(job, nodes, NodeMetric.CPU_WAIT);
            case MEMORY_WAIT -> worstWait(job, nodes, NodeMetric.MEMORY_WAIT);
            case IO_WAIT -> worstWait(job, nodes, NodeMetric.IO_WAIT);
          };
      value.stream().filter(symptom::isWorthKeeping).forEach(kept -> found.put(symptom, kept));
    }
    return found;
  }

  /** The kernel counts from the job's start, whenever the exporter began. */
  private static OptionalDouble worstWait(Job job, List<DeviceReadings> nodes, NodeMetric wait) {
    return each(nodes, node -> node.exact().get(wait))
        .map(seconds -> Math.min(100, 100 * seconds / (double) Math.max(1, job.runSeconds())))
        .max();
  }

  private static DoubleStream each(
      List<DeviceReadings> devices, Function<DeviceReadings, OptionalDouble> figure) {
    return devices.stream().map(figure).flatMapToDouble(OptionalDouble::stream);
  }
}
