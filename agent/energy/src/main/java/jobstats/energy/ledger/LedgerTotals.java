package jobstats.energy.ledger;

import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.carbon.WeightedIntensity;

/**
 * The sum of some processed jobs.
 *
 * @param grams over the jobs whose emissions are known; empty if none are
 * @param mix weighted by energy, over the jobs that have one
 */
public record LedgerTotals(
    int jobs, double kwh, OptionalDouble grams, int jobsWithoutEmissions, Map<String, Double> mix) {
  public static LedgerTotals of(List<ProcessedJob> jobs) {
    DoubleSummaryStatistics grams =
        jobs.stream().flatMapToDouble(job -> job.grams().stream()).summaryStatistics();
    WeightedIntensity blend = new WeightedIntensity();
    jobs.stream()
        .filter(job -> !job.mix().isEmpty())
        .forEach(job -> blend.add(new Intensity(0, job.mix()), job.kwh()));
    return new LedgerTotals(
        jobs.size(),
        jobs.stream().mapToDouble(ProcessedJob::kwh).sum(),
        grams.getCount() > 0 ? OptionalDouble.of(grams.getSum()) : OptionalDouble.empty(),
        jobs.size() - (int) grams.getCount(),
        blend.mean().map(Intensity::mix).orElse(Map.of()));
  }

  /** By the month, in UTC, in which each job ended. */
  public static SortedMap<YearMonth, LedgerTotals> byMonth(List<ProcessedJob> jobs) {
    return jobs.stream()
        .collect(
            Collectors.groupingBy(
                job -> YearMonth.from(job.end().atOffset(ZoneOffset.UTC)),
                TreeMap::new,
                Collectors.collectingAndThen(Collectors.toList(), LedgerTotals::of)));
  }
}
