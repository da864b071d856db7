package jobstats.insight.usage;

import java.time.LocalDate;
import java.time.Period;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/** What jobs held and waited for in each month of a period, by cluster, partition and GPU model. */
public final class MonthlyDemand {
  /** The summands that it reads of {@link #addHeld}'s sums. */
  public static final List<Summand> SUMMANDS =
      List.of(
          Summand.CORE_HOURS,
          Summand.SEEN_CORE_HOURS,
          Summand.USED_CORE_HOURS,
          Summand.WASTED_CORE_HOURS,
          Summand.GPU_HOURS,
          Summand.SEEN_GPU_HOURS,
          Summand.USED_GPU_HOURS,
          Summand.WASTED_GPU_HOURS,
          Summand.CARD_HOURS);

  /** {@code gpuModel} is empty for jobs without a GPU. */
  public record Place(String cluster, String partition, String gpuModel) {}

  /** One place's month. */
  private static final class MonthSums {
    final Totals held = new Totals();
    ResourceLoad queuedCores = ResourceLoad.NONE;
    ResourceLoad queuedCards = ResourceLoad.NONE;
  }

  private final UsagePeriod period;
  private final long[] bounds;
  private final Map<Place, Map<Integer, MonthSums>> places = new HashMap<>();
  private final Map<String, Long> firstStarts = new HashMap<>();
  private final Map<String, Long> oldestStarts = new HashMap<>();

  MonthlyDemand(UsagePeriod period) {
    this.period = period;
    LongStream later =
        period
            .day(period.from())
            .withDayOfMonth(1)
            .datesUntil(period.day(period.until() - 1).plusDays(1), Period.ofMonths(1))
            .skip(1)
            .mapToLong(period::midnight);
    bounds =
        LongStream.concat(LongStream.of(period.from(), period.until()), later).sorted().toArray();
  }

  /** The period's start, each later month's, and the period's end. */
  public long[] bounds() {
    return bounds.clone();
  }

  void add(UsageFact fact) {
    Membership groups = fact.groups();
    Place place = new Place(groups.cluster(), groups.partition(), groups.gpuModel());
    if (period.touches(fact)) {
      addFirstStart(groups.cluster(), fact.start());
      for (int month = monthOf(fact.start());
          month + 1 < bounds.length && bounds[month] < fact.end();
          month++) {
        sums(place, month).held.add(fact.within(bounds[month], bounds[month + 1]));
      }
    }
    QueueWait wait = fact.queued();
    if (wait.eligible() > 0) {
      addWait(
          place,
          (double) wait.eligible(),
          (double) fact.start(),
          wait.cores(),
          wait.cards(),
          false);
    }
  }

  /** The start of a job that ran in the period. */
  public void addFirstStart(String cluster, long start) {
    firstStarts.merge(cluster, start, Math::min);
  }

  /** The start of a job that the source has, of whatever time. */
  public void addOldestStart(String cluster, long start) {
    oldestStarts.merge(cluster, start, Math::min);
  }

  /** Sums of the month that has this day. */
  public void addHeld(Place place, LocalDate day, Totals sums) {
    sums(place, monthOf(period.midnight(day))).held.add(sums);
  }

  /**
   * So many cores and cards stood in the queue from {@code from} up to {@code until}.
   *
   * @param still whether they stand there yet
   */
  public void addWait(
      Place place, double from, double until, double cores, double cards, boolean still) {
    for (int month = monthOf((long) from);
        month + 1 < bounds.length && bounds[month] < until;
        month++) {
      double hours =
          (Math.min(until, (double) bounds[month + 1]) - Math.max(from, (double) bounds[month]))
              / 3600;
      if (hours > 0) {
        MonthSums sums = sums(place, month);
        sums.queuedCores = sums.queuedCores.plus(ResourceLoad.waiting(cores * hours, still));
        sums.queuedCards = sums.queuedCards.plus(ResourceLoad.waiting(cards * hours, still));
      }
    }
  }

  /** {@link Long#MAX_VALUE} if no job of the cluster ran in the period. */
  public long firstStart(String cluster) {
    return firstStarts.getOrDefault(cluster, Long.MAX_VALUE);
  }

  long oldestStart(String cluster) {
    return Math.min(firstStart(cluster), oldestStarts.getOrDefault(cluster, Long.MAX_VALUE));
  }

  /** Those in which anything was held or waited for. */
  public List<Place> places() {
    return places.keySet().stream()
        .filter(
            place ->
                places.getOrDefault(place, Map.of()).values().stream()
                    .anyMatch(
                        sums ->
                            sums.held.cores().held() > 0
                                || sums.queuedCores.queued() + sums.queuedCards.queued() > 0))
        .toList();
  }

  public ResourceLoad cores(List<Place> some, int month) {
    return sum(some, month, sums -> ResourceLoad.cores(sums.held).plus(sums.queuedCores));
  }

  public ResourceLoad cards(List<Place> some, int month) {
    return sum(some, month, sums -> ResourceLoad.cards(sums.held).plus(sums.queuedCards));
  }

  /** The cards of the jobs that have this total. It has to know their models only for slices. */
  ResourceLoad cards(Totals total) {
    if (!hasSlices(total)) {
      return ResourceLoad.cards(total);
    }
    List<Place> all = places();
    return IntStream.range(0, bounds.length - 1)
        .mapToObj(month -> cards(all, month))
        .reduce(ResourceLoad.NONE, ResourceLoad::plus);
  }

  public static boolean hasSlices(Totals total) {
    return total.get(Summand.CARD_HOURS) < total.get(Summand.GPU_HOURS) * (1 - 1e-9);
  }

  private ResourceLoad sum(List<Place> some, int month, Function<MonthSums, ResourceLoad> part) {
    return some.stream()
        .flatMap(place -> Stream.ofNullable(places.getOrDefault(place, Map.of()).get(month)))
        .map(part)
        .reduce(ResourceLoad.NONE, ResourceLoad::plus);
  }

  private MonthSums sums(Place place, int month) {
    return places
        .computeIfAbsent(place, _ -> new HashMap<>())
        .computeIfAbsent(month, _ -> new MonthSums());
  }

  /** A time before the period is in its first month. */
  private int monthOf(long second) {
    int found = Arrays.binarySearch(bounds, second);
    return Math.max(0, found < 0 ? -found - 2 : found);
  }
}
