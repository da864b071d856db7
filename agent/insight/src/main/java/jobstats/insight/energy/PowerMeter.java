package jobstats.insight.energy;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.Exporter;
import jobstats.core.series.Quantity;
import jobstats.core.series.Track;

/** Measures jobs' power from Prometheus. */
public final class PowerMeter {
  /** All traces of one profile together have about this many steps at most: 32 MB. */
  private static final int MAX_POINTS = 2_000_000;

  private final Metrics prometheus;
  private final boolean systemLoad;
  private final long period;

  /** The profiles of the jobs whose queries all went well, and why the others have none. */
  record Batch(Map<Job, PowerProfile> profiles, Map<Job, Failure> failures) {}

  public PowerMeter(Metrics prometheus, EnergyConfig config) {
    this.prometheus = prometheus;
    this.systemLoad = config.systemLoad();
    this.period = prometheus.config().samplingPeriod().toMillis();
  }

  /** The job's power in up to {@code maxSteps} steps, none shorter than a sampling period. */
  public PowerProfile profile(Job job, int maxSteps) {
    long devices = 4L * job.allocation().nodes() + job.allocation().gpus();
    int steps =
        Math.clamp(
            Math.min(job.seconds() * 1000 / period, MAX_POINTS / devices),
            1,
            Math.max(1, maxSteps));
    Batch batch = measure(List.of(job), steps);
    Failure failure = batch.failures().get(job);
    if (failure != null) {
      throw failure;
    }
    return Objects.requireNonNull(batch.profiles().get(job));
  }

  Batch measure(List<Job> jobs, int steps) {
    Map<Job, PowerProfile> profiles = new LinkedHashMap<>();
    jobs.forEach(job -> profiles.put(job, new PowerProfile(job, steps)));
    Map<String, Map<Job, PowerProfile>> gpusByExporter = new ConcurrentHashMap<>();
    Fetch fetch =
        new Fetch(prometheus)
            .tracks(
                profiles.keySet().stream().filter(job -> job.allocation().usesGpu()).toList(),
                Set.of(Quantity.GPU_POWER),
                track ->
                    read(
                        track,
                        gpusByExporter
                            .computeIfAbsent(track.exporter(), _ -> new ConcurrentHashMap<>())
                            .computeIfAbsent(track.job(), job -> new PowerProfile(job, steps))));
    Map<Job, Failure> failures =
        run(new RaplSource(prometheus, profiles.values(), systemLoad), fetch);

    Map<PowerProfile, Set<Device>> shared = new LinkedHashMap<>();
    profiles.forEach(
        (job, profile) ->
            gpus(job, gpusByExporter)
                .forEach(
                    (gpu, trace) -> {
                      profile.nameGpus(trace.model());
                      if (SharedCardSource.isShared(job, gpu)) {
                        shared.computeIfAbsent(profile, _ -> new HashSet<>()).add(gpu);
                      } else {
                        profile.put(gpu, trace);
                      }
                    }));
    List<Job> unnamed =
        profiles.values().stream()
            .filter(
                profile -> profile.job().allocation().gpus() > 0 && profile.gpuModel().isEmpty())
            .map(PowerProfile::job)
            .toList();
    if (failures.size() < profiles.size() && !(shared.isEmpty() && unnamed.isEmpty())) {
      Fetch names =
          new Fetch(prometheus)
              .tracks(
                  unnamed,
                  Set.of(Quantity.GPU_MEMORY_TOTAL),
                  track ->
                      Objects.requireNonNull(profiles.get(track.job())).nameGpus(track.model()));
      failures.putAll(run(new SharedCardSource(prometheus, shared), names));
    }
    profiles.keySet().removeAll(failures.keySet());
    return new Batch(profiles, failures);
  }

  private static Map<Job, Failure> run(NodeSource source, Fetch fetch) {
    source.plan(fetch);
    Map<Job, Failure> found = fetch.run();
    Map<Job, Failure> failures = source.blame(found);
    found.forEach(
        (job, failure) -> {
          if (job.rawId() >= 0) {
            failures.put(job, failure);
          }
        });
    return failures;
  }

  private void read(Track track, PowerProfile profile) {
    Trace trace =
        profile.trace(new Device(track.node(), Device.Kind.GPU, track.gpu()), track.model());
    for (int i = 0; i < track.samples().size(); i++) {
      trace.addReading(track.samples().time(i), period, track.samples().value(i));
    }
  }

  /** As in the summary, a node's first exporter counts, and nodes that the job lacks do not. */
  private Map<Device, Trace> gpus(Job job, Map<String, Map<Job, PowerProfile>> byExporter) {
    Map<Device, Trace> gpus = new HashMap<>();
    for (Exporter exporter : prometheus.config().exporters()) {
      PowerProfile read = byExporter.getOrDefault(exporter.name(), Map.of()).get(job);
      if (read != null) {
        Set<String> taken = nodes(gpus.keySet());
        read.traces()
            .forEach(
                (gpu, trace) -> {
                  if (!taken.contains(HostList.shortName(gpu.node()))) {
                    gpus.put(gpu, trace);
                  }
                });
      }
    }
    if (gpus.size() > job.allocation().gpus()) {
      Set<String> own = job.nodes().stream().map(HostList::shortName).collect(Collectors.toSet());
      if (!Collections.disjoint(own, nodes(gpus.keySet()))) {
        gpus.keySet().removeIf(gpu -> !own.contains(HostList.shortName(gpu.node())));
      }
    }
    return gpus;
  }

  private static Set<String> nodes(Set<Device> devices) {
    return devices.stream()
        .map(device -> HostList.shortName(device.node()))
        .collect(Collectors.toSet());
  }
}
