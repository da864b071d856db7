package jobstats.energy.job;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.core.series.JobPlaces;
import jobstats.core.series.Place;
import jobstats.core.series.Quantity;

/** Measures jobs' power from Prometheus. */
public final class PowerMeter {
  /** All traces of one profile together have about this many steps at most: 32 MB. */
  private static final int MAX_POINTS = 2_000_000;

  private final Metrics prometheus;
  private final EnergyConfig config;
  private final long period;

  /** The profiles of the jobs whose queries all went well, and why the others have none. */
  public record Batch(Map<Job, PowerProfile> profiles, Map<Job, Failure> failures) {}

  public PowerMeter(Metrics prometheus, EnergyConfig config) {
    this.prometheus = prometheus;
    this.config = config;
    this.period = prometheus.config().samplingPeriod().toMillis();
  }

  /** The job's power in up to {@code maxSteps} steps, none shorter than a sampling period. */
  public PowerProfile profile(Job job, int maxSteps) {
    Batch batch = plan(new Fetch(prometheus), List.of(job), _ -> maxSteps).get();
    Failure failure = batch.failures().get(job);
    if (failure != null) {
      throw failure;
    }
    return batch.profiles().getOrDefault(job, new PowerProfile(job, 1));
  }

  Batch measure(List<Job> jobs) {
    return plan(new Fetch(prometheus), jobs).get();
  }

  /** Adds the GPUs' queries to {@code fetch}. The supplier runs them and the CPUs'. */
  public Supplier<Batch> plan(Fetch fetch, List<Job> jobs) {
    return plan(fetch, jobs, config::shapeSteps);
  }

  private Supplier<Batch> plan(Fetch fetch, List<Job> jobs, ToIntFunction<Job> maxSteps) {
    Map<PowerProfile, JobPlaces<Trace>> gpus = new LinkedHashMap<>();
    for (Job job : new LinkedHashSet<>(jobs)) {
      long devices = 4L * job.allocation().nodes() + job.allocation().gpus();
      int steps =
          Math.clamp(
              Math.min(job.span() * 1000 / period, MAX_POINTS / devices),
              1,
              maxSteps.applyAsInt(job));
      JobPlaces<Trace> places = new JobPlaces<>(job, prometheus.config().exporters());
      gpus.put(new PowerProfile(job, steps), places);
      fetch.tracks(
          job,
          Set.of(Quantity.GPU_POWER),
          track ->
              places
                  .at(track.exporter(), track.place(), () -> new Trace(job, steps, track.card()))
                  .addReadings(track.samples(), period));
    }
    return () -> finish(fetch, gpus);
  }

  private Batch finish(Fetch fetch, Map<PowerProfile, JobPlaces<Trace>> gpus) {
    if (prometheus.config().isOff()) {
      return new Batch(Map.of(), Map.of());
    }
    Map<Job, Failure> failures =
        run(new RaplSource(prometheus, gpus.keySet(), config.systemLoad()), fetch);
    Map<Job, PowerProfile> profiles = new LinkedHashMap<>();
    Map<PowerProfile, Set<Device>> shared = new LinkedHashMap<>();
    Fetch names = new Fetch(prometheus);
    for (Map.Entry<PowerProfile, JobPlaces<Trace>> entry : gpus.entrySet()) {
      PowerProfile profile = entry.getKey();
      Job job = profile.job();
      profiles.put(job, profile);
      if (!failures.containsKey(job)) {
        entry
            .getValue()
            .chosen(Trace::coverage)
            .forEach((place, trace) -> keep(profile, place, trace, shared));
        if (job.allocation().gpus() > 0 && profile.gpuModel().isEmpty()) {
          names.tracks(
              job,
              Set.of(Quantity.GPU_MEMORY_TOTAL),
              track -> profile.nameGpus(track.card().model()));
        }
      }
    }
    failures.putAll(run(new SharedCardSource(prometheus, shared), names));
    failures.keySet().retainAll(profiles.keySet());
    profiles.keySet().removeAll(failures.keySet());
    return new Batch(profiles, failures);
  }

  private static void keep(
      PowerProfile profile, Place place, Trace trace, Map<PowerProfile, Set<Device>> shared) {
    Device gpu = new Device(place.node(), Device.Kind.GPU, place.gpu());
    profile.nameGpus(trace.model());
    if (profile.job().allocation().sharesGpu() || trace.card().divided()) {
      shared.computeIfAbsent(profile, _ -> new HashSet<>()).add(gpu);
    } else if (trace.meanWatts() > 0) {
      // A card that is on draws power, so 0 W is a sensor that is missing.
      profile.put(gpu, trace);
    }
  }

  private static Map<Job, Failure> run(NodeSource source, Fetch fetch) {
    source.plan(fetch);
    Map<Job, Failure> found = fetch.run();
    Map<Job, Failure> failures = source.blame(found);
    failures.putAll(found);
    return failures;
  }
}
