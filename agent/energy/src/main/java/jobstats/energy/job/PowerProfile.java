package jobstats.energy.job;

import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import jobstats.core.job.Job;
import jobstats.core.series.Card;

/** A job's measured power by device, before PUE, in a fixed number of steps. */
public final class PowerProfile {
  private final Job job;
  private final int steps;
  private final Map<Device, Trace> traces = new ConcurrentHashMap<>();

  private volatile String gpuModel = "";

  PowerProfile(Job job, int steps) {
    this.job = job;
    this.steps = steps;
  }

  public Job job() {
    return job;
  }

  public int steps() {
    return steps;
  }

  public double stepSeconds() {
    return (double) job.span() / steps;
  }

  /** Every device of which something was measured, by node, kind and index. */
  public SortedMap<Device, Trace> traces() {
    SortedMap<Device, Trace> measured = new TreeMap<>(traces);
    measured.values().removeIf(trace -> trace.coverage() == 0);
    return measured;
  }

  /** The summed power of all devices in each step, with holes at each one's mean. */
  double[] watts() {
    return sum(traces().values().stream().map(Trace::wattsByStep));
  }

  /** Adds up, step by step, values of this profile's traces. */
  public double[] sum(Stream<double[]> byStep) {
    double[] sums = new double[steps];
    byStep.forEach(own -> Arrays.setAll(sums, step -> sums[step] + own[step]));
    return sums;
  }

  Trace trace(Device device, Card card) {
    return traces.computeIfAbsent(device, _ -> new Trace(job, steps, card));
  }

  /** What the exporter calls the job's GPUs, even if it has no power for them; else empty. */
  String gpuModel() {
    return gpuModel;
  }

  void nameGpus(String model) {
    gpuModel = model;
  }

  void put(Device device, Trace trace) {
    traces.put(device, trace);
  }
}
