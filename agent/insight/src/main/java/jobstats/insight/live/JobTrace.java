package jobstats.insight.live;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.job.JobState;
import jobstats.core.series.JobPlaces;
import jobstats.core.series.Place;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Track;
import jobstats.insight.diagnosis.IdleRule;

/** What has been read of one attempt's GPUs. A {@link TraceReader} fills it, from its end back. */
public final class JobTrace {
  private static final Comparator<IdleGpu> LONGEST_FIRST =
      Comparator.comparingLong(gpu -> gpu.period().since());

  private final Attempt attempt;
  private final IdleRule rule;
  private final long periodMillis;
  private final JobPlaces<GpuTrace> places;
  private final List<Map.Entry<Place, Samples>> counters = new ArrayList<>();
  private final List<Track> videoLoads = new ArrayList<>();
  private final List<Samples> otherLoads = new ArrayList<>();
  private final Map<GpuTrace, String> exporterOf = new HashMap<>();
  private Map<Place, GpuTrace> gpus = Map.of();
  private long readFrom = Long.MAX_VALUE;
  private boolean failed;

  public JobTrace(Attempt attempt, IdleRule rule, PrometheusConfig config) {
    this.attempt = attempt;
    this.rule = rule;
    this.periodMillis = config.samplingPeriod().toMillis();
    this.places = new JobPlaces<>(attempt.job(), config.exporters());
  }

  /** Whether its GPUs' load can be its own: a shard's is that of a card which others use too. */
  public static boolean isPossible(Attempt attempt) {
    Allocation held = attempt.job().allocation();
    return held.gpus() > 0 && !held.sharesGpu();
  }

  public Attempt attempt() {
    return attempt;
  }

  public Job job() {
    return attempt.job();
  }

  public boolean hasSamples() {
    return !failed && !gpus.isEmpty();
  }

  /** Empty unless just the GPUs that Slurm gave the job have fresh samples at that second. */
  public Optional<Idleness> at(long second) {
    if (failed || attempt.state() == JobState.SUSPENDED) {
      return Optional.empty();
    }
    long time = second * 1000;
    int fresh = 0;
    List<IdleGpu> idle = new ArrayList<>();
    for (Map.Entry<Place, GpuTrace> gpu : gpus.entrySet()) {
      if (gpu.getValue().isFreshAt(time)) {
        fresh++;
        gpu.getValue()
            .idleAt(time, job(), readFrom * 1000)
            .ifPresent(period -> idle.add(new IdleGpu(gpu.getKey(), period)));
      }
    }
    idle.sort(LONGEST_FIRST);
    return fresh == job().allocation().gpus()
        ? Optional.of(new Idleness(fresh, idle))
        : Optional.empty();
  }

  /** Whether {@code count} GPUs were idle as far back as has been read, which is not its start. */
  public boolean isOpenAt(long second, int count) {
    long edge = readFrom + Math.ceilDiv(Samples.longestGap(periodMillis), 1000);
    return readFrom > job().start()
        && at(second)
            .flatMap(idleness -> idleness.of(count))
            .filter(period -> period.since() <= edge)
            .isPresent();
  }

  /** The first second that has been read. */
  public long readFrom() {
    return readFrom;
  }

  synchronized void add(Track track) {
    if (track.quantity() == Quantity.GPU_VIDEO_LOAD) {
      videoLoads.add(track);
      return;
    }
    GpuTrace gpu =
        places.at(track.exporter(), track.place(), () -> new GpuTrace(periodMillis, rule));
    gpu.addLoad(track.samples());
    exporterOf.put(gpu, track.exporter());
  }

  /** The load of a GPU on which it has a process, though that GPU is not counted as its own. */
  synchronized void addOtherLoad(Samples load) {
    otherLoads.add(load);
  }

  synchronized void addBusySeconds(Place gpu, Samples counter) {
    counters.add(Map.entry(gpu, counter));
  }

  /** Ends a reading that went back to {@code from}. */
  void settle(long from, boolean whole) {
    readFrom = from;
    failed |= !whole;
    // On any other node, this id is another cluster's job.
    Set<String> nodes = job().shortNodes();
    Map<Place, GpuTrace> own = new HashMap<>();
    places.chosen().forEach((place, gpu) -> own.put(plain(place), gpu));
    own.keySet().removeIf(place -> !nodes.contains(place.node()));
    gpus = own;
    for (Map.Entry<Place, Samples> counter : counters) {
      Place busy = plain(counter.getKey());
      candidates(busy, own.containsKey(busy))
          .forEach(gpu -> gpu.addBusySeconds(counter.getValue()));
    }
    for (Track video : videoLoads) {
      Place busy = plain(video.place());
      candidates(busy, video.exporter().equals(exporterOf.get(own.get(busy))))
          .forEach(gpu -> gpu.addWork(video.samples(), rule.load()));
    }
    // Whose GPU is whose is then in doubt, so the least work there counts for all of the job's.
    otherLoads.forEach(load -> own.values().forEach(gpu -> gpu.addWork(load, 0)));
    counters.clear();
    videoLoads.clear();
    otherLoads.clear();
  }

  /** Where two exporters may number the GPUs differently, any of the node's may have worked. */
  private Stream<GpuTrace> candidates(Place busy, boolean sameNumbers) {
    return gpus.entrySet().stream()
        .filter(
            gpu ->
                sameNumbers ? gpu.getKey().equals(busy) : gpu.getKey().node().equals(busy.node()))
        .map(Map.Entry::getValue);
  }

  private static Place plain(Place place) {
    return new Place(HostList.shortName(place.node()), place.gpu());
  }
}
