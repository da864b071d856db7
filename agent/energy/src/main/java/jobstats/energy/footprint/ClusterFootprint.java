package jobstats.energy.footprint;

import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.energy.carbon.Carbon;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.gpu.GuessedRating;

/** Divides the impact of a cluster's GPU nodes over a span of time between groups of real jobs. */
public final class ClusterFootprint {
  private static final int HOUR = 3600;

  /** Keeps the groups within the native binary's heap. */
  private static final int MAX_BUSY_DAYS = 100_000;

  private final Fleet fleet;
  private final long start;
  private final long end;
  private final long firstHour;
  private final double[] intensity;
  private final double[] nodeHours;
  private final double[] cardHours;
  private final double[] poweredCardHours;
  private final Map<String, Group> groups = new TreeMap<>();
  private final Set<GuessedRating> guesses = new LinkedHashSet<>();
  private final Group used;
  private int busyDays;
  private int jobs;
  private int jobsWithoutEnergy;

  /** From {@code start} up to {@code end}, in seconds since 1970. Hours are those of the clock. */
  public ClusterFootprint(Fleet fleet, long start, long end, Optional<Carbon> carbon) {
    this.fleet = fleet;
    this.start = start;
    this.end = end;
    firstHour = Math.floorDiv(start, HOUR) * HOUR;
    intensity = new double[(int) Math.ceilDiv(end - firstHour, HOUR)];
    carbon.ifPresent(source -> source.prefetch(start, end));
    for (int hour = 0; hour < intensity.length; hour++) {
      long from = firstHour + (long) hour * HOUR;
      Optional<Intensity> mean =
          carbon.flatMap(grid -> grid.over(Math.max(start, from), Math.min(end, from + HOUR)));
      intensity[hour] = mean.map(Intensity::gramsPerKwh).orElse(Double.NaN);
    }
    used = new Group("used", intensity.length);
    nodeHours = new double[intensity.length];
    cardHours = new double[intensity.length];
    poweredCardHours = new double[intensity.length];
  }

  /** When each hour's part of the span begins, and last when the span ends. */
  public long[] hourBounds() {
    return LongStream.rangeClosed(0, intensity.length)
        .map(hour -> Math.clamp(firstHour + hour * HOUR, start, end))
        .toArray();
  }

  /**
   * Adds the GPU nodes that the cluster had in one hour, each figure in hours.
   *
   * @param poweredCards the part of {@code cards} whose nodes were neither down nor powered down
   */
  public void addNodes(int hour, double nodes, double cards, double poweredCards) {
    nodeHours[hour] += nodes;
    cardHours[hour] += cards;
    poweredCardHours[hour] += poweredCards;
  }

  /** The fewest and the most GPUs that the cluster had in an hour, rounded up to whole cards. */
  public IntSummaryStatistics gpus() {
    return IntStream.range(0, cardHours.length)
        .map(hour -> (int) Math.ceil(cardHours[hour] / part(hour, start, end) - 1e-6))
        .summaryStatistics();
  }

  /** The mean over the span; that of the usual server if there was no GPU node. */
  long gpusPerNode() {
    double nodes = HourlySeries.total(nodeHours);
    return nodes > 0
        ? Math.max(1, Math.round(HourlySeries.total(cardHours) / nodes))
        : fleet.server().gpus();
  }

  /** Adds the part of a GPU job that is in the span, assuming constant power. */
  public void add(String groupName, Job job, OptionalDouble kwh) {
    long from = Math.max(start, job.start());
    long to = Math.min(end, job.end());
    boolean startsHere = job.start() >= start && job.start() < end;
    if (!job.allocation().usesGpu() || (from >= to && !startsHere)) {
      return;
    }
    double cards = Fleet.cards(job.allocation());
    double kilowatts =
        kwh.isPresent()
            ? kwh.getAsDouble() * HOUR / (double) Math.max(1, job.runSeconds())
            : cards * fleet.server().watts() * fleet.server().pue() / 1000;
    double kgPerHour = cards * fleet.kgPerGpuHour(job);
    jobs += job.resized() ? 0 : 1;
    jobsWithoutEnergy += kwh.isEmpty() && !job.resized() ? 1 : 0;
    Group group = groups.computeIfAbsent(groupName, name -> new Group(name, intensity.length));
    busyDays -= group.busyDays();
    for (Group target : List.of(group, used)) {
      target.add(Group.Measure.STARTS, hourOf(from), startsHere && !job.resized() ? 1 : 0);
      for (int hour = hourOf(from); from < to && hour <= hourOf(to - 1); hour++) {
        // When it was suspended is not known, so each hour loses its share.
        double part = part(hour, from, to) * (double) job.runSeconds() / (double) job.span();
        target.add(Group.Measure.CONCURRENCY, hour, part);
        charge(target, hour, cards * part, kilowatts * part, kgPerHour * part);
      }
    }
    busyDays += group.busyDays();
    if (busyDays > MAX_BUSY_DAYS) {
      throw new Failure(
          "the groups have more than "
              + MAX_BUSY_DAYS
              + " days with jobs between them. Take a shorter period, or fewer groups with --by"
              + " account.");
    }
  }

  public void addGuesses(List<GuessedRating> ratings) {
    guesses.addAll(ratings);
  }

  /** The ratings in its jobs' energy that their Gres types leave open. */
  public List<GuessedRating> guesses() {
    return List.copyOf(guesses);
  }

  public Fleet fleet() {
    return fleet;
  }

  public Instant firstHour() {
    return Instant.ofEpochSecond(firstHour);
  }

  public int jobs() {
    return jobs;
  }

  /** Those that were taken to draw the site's {@code gpu_power} on each GPU. */
  public int jobsWithoutEnergy() {
    return jobsWithoutEnergy;
  }

  /** The most GPU-hours first. */
  public List<Group> groups() {
    Map<Group, Double> held =
        groups.values().stream()
            .collect(
                Collectors.toMap(group -> group, group -> group.total(Group.Measure.CARD_HOURS)));
    return groups.values().stream()
        .sorted(Comparator.comparingDouble(group -> -held.getOrDefault(group, 0.0)))
        .toList();
  }

  /** The capacity that no job held. */
  public Group idle() {
    return withIdle(new Group("idle", intensity.length));
  }

  /** The groups and the idle capacity. */
  public Group total() {
    Group total = withIdle(new Group("total", intensity.length));
    for (Group.Measure measure : Group.Measure.values()) {
      double[] series = used.hourly(measure);
      IntStream.range(0, series.length).forEach(hour -> total.add(measure, hour, series[hour]));
    }
    return total;
  }

  /**
   * Jobs can hold more than Slurm's events know of, as where those were purged; then none was idle.
   */
  private Group withIdle(Group target) {
    double[] held = used.hourly(Group.Measure.CARD_HOURS);
    double[] kg = used.hourly(Group.Measure.FABRICATION_KG);
    Server server = fleet.server();
    for (int hour = 0; hour < intensity.length; hour++) {
      charge(
          target,
          hour,
          Math.max(0, cardHours[hour] - held[hour]),
          Math.max(0, poweredCardHours[hour] - held[hour])
              * server.idleWatts()
              * server.pue()
              / 1000,
          Math.max(0, server.embodiedKg(nodeHours[hour], cardHours[hour]) - kg[hour]));
    }
    return target;
  }

  private void charge(Group target, int hour, double cards, double kwh, double fabricationKg) {
    target.add(Group.Measure.CARD_HOURS, hour, cards);
    target.add(Group.Measure.ENERGY_KWH, hour, kwh);
    target.add(Group.Measure.USAGE_KG, hour, kwh > 0 ? kwh * intensity[hour] / 1000 : 0);
    target.add(Group.Measure.FABRICATION_KG, hour, fabricationKg);
  }

  /** The mean of the known hours, in g/kWh. */
  OptionalDouble meanIntensity() {
    return Arrays.stream(intensity).filter(Double::isFinite).average();
  }

  private int hourOf(long time) {
    return (int) ((time - firstHour) / HOUR);
  }

  private double part(int hour, long from, long to) {
    long begin = firstHour + (long) hour * HOUR;
    return (double) (Math.min(to, begin + HOUR) - Math.max(from, begin)) / HOUR;
  }
}
