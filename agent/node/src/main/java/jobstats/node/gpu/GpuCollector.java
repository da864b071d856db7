package jobstats.node.gpu;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import jobstats.core.series.NodeMetric;
import jobstats.node.cgroup.LiveJob;
import jobstats.node.collect.Collector;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.Labels;

/** The GPUs of one make, and what each job has used of those that it holds. */
public final class GpuCollector implements Collector {
  private final GpuDriver driver;
  private final Supplier<List<LiveJob>> jobs;
  private final GpuOwners owners;
  private final ProcessCheck processes;
  private final GpuCounters counters = new GpuCounters();
  private final Map<Gpu, GpuReading> readings = new LinkedHashMap<>();
  private GpuClaims claims = GpuClaims.NONE;

  public GpuCollector(
      GpuDriver driver, Supplier<List<LiveJob>> jobs, GpuOwners owners, ProcessCheck processes) {
    this.driver = driver;
    this.jobs = jobs;
    this.owners = owners;
    this.processes = processes;
  }

  @Override
  public void sample(long nowMillis) {
    readings.clear();
    List<Gpu> gpus = driver.gpus(nowMillis);
    gpus.forEach(gpu -> readings.put(gpu, gpu.read()));
    List<LiveJob> live = jobs.get();
    GpuClaims all =
        processes.confirmed(
            owners.claims(driver.devicePrefix(), gpus, counters.withWaiting(live), nowMillis),
            gpus,
            live,
            nowMillis);
    counters.count(readings, all, live, nowMillis);
    claims = all.filter((_, holder) -> holder.live().filter(job -> !live.contains(job)).isEmpty());
  }

  @Override
  public void write(Exposition out, long nowMillis) {
    if (out.wants(Exposition.Part.GPU)) {
      readings.forEach((gpu, reading) -> gpu.write(out, reading, claims.of(gpu)));
    }
    if (out.wants(Exposition.Part.OWN)) {
      counters.write(out);
      readings.forEach((gpu, reading) -> writeVisitors(out, gpu, reading));
    }
    driver.writeProblems(out);
    owners.writeProblems(out);
    processes.writeProblems(out);
  }

  /** A load that cannot be read counts as full, so that nobody takes the job for idle. */
  private void writeVisitors(Exposition out, Gpu gpu, GpuReading reading) {
    for (LiveJob job : processes.visitors(gpu)) {
      out.add(
          NodeMetric.OTHER_GPU_LOAD,
          Labels.NONE.with(NodeMetric.JOB_LABEL, job.id()).with(NodeMetric.GPU_LABEL, gpu.key()),
          Double.isNaN(reading.load()) ? 1 : reading.load());
    }
  }
}
