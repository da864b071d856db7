package jobstats.web.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import jobstats.core.accounting.JobScope;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.MonthlyDemand;
import jobstats.insight.usage.QueueWait;
import jobstats.insight.usage.ResourceLoad;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageTally;
import jobstats.web.identity.Visibility;
import org.assertj.core.util.DoubleComparator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemandReaderTest {
  private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");
  private static final long FIRST = LocalDate.of(2026, 1, 1).atStartOfDay(ZONE).toEpochSecond();
  private static final long DAY = 86_400;
  private static final UsageConfig CONFIG =
      UsageConfig.of(Config.of(Optional.empty(), YamlFile.parse("usage:", "c")));
  private static final UsageScope ALL =
      new UsageScope("lab", new Visibility(true, 0, Set.of()), JobScope.ALL);

  private final SplittableRandom random = new SplittableRandom(27);

  @Test
  void everyMonthOfTheIndexIsThatOfTheCommand(@TempDir Path directory) {
    List<UsageFact> facts = LongStream.range(0, 400).mapToObj(this::fact).toList();
    try (UsageStore store =
        new UsageStore(new IndexFile(directory.resolve("usage.duckdb"), (_, _) -> {}), ZONE)) {
      store.file().open();
      store.keepZone();
      for (int round = 0; round < 12; round++) {
        long from = FIRST + (round == 1 ? -DAY : random.nextLong(100 * DAY));
        UsageQuestion question =
            UsageQuestion.table(
                    new UsagePeriod(
                        from,
                        from + random.nextLong(DAY, round % 3 == 0 ? 9 * DAY : 200 * DAY),
                        round % 2 == 0 ? ZONE : ZoneId.of("America/St_Johns")),
                    List.of(UsageKey.CLUSTER))
                .withCapacity(UsageQuestion.CapacityDetail.MONTHLY);
        UsageTally streamed = new UsageTally(question, CONFIG);
        facts.forEach(streamed::add);

        MonthlyDemand indexed =
            store.read(
                List.of(ALL),
                question,
                facts,
                Long.MAX_VALUE,
                rows -> {
                  UsageTally tally = new UsageTally(question, CONFIG);
                  new IndexReader(rows, TablePart.whole(question.period()), tally).read();
                  return tally.demand();
                });

        List<MonthlyDemand.Place> places = streamed.demand().places();
        assertThat(indexed.places()).isNotEmpty().containsExactlyInAnyOrderElementsOf(places);
        assertThat(indexed.firstStart("lab")).isEqualTo(streamed.demand().firstStart("lab"));
        assertThat(loads(indexed, places))
            .usingRecursiveComparison()
            .withComparatorForType(new DoubleComparator(1e-4), Double.class)
            .isEqualTo(loads(streamed.demand(), places));
      }
    }
  }

  private static List<ResourceLoad> loads(MonthlyDemand demand, List<MonthlyDemand.Place> places) {
    List<ResourceLoad> loads = new ArrayList<>();
    for (MonthlyDemand.Place place : places) {
      for (int month = 0; month + 1 < demand.bounds().length; month++) {
        loads.add(demand.cores(List.of(place), month));
        loads.add(demand.cards(List.of(place), month));
      }
    }
    return loads;
  }

  /** Some wait for months, and some start at a midnight. */
  private UsageFact fact(long id) {
    long start = FIRST + random.nextLong(300) * DAY + random.nextInt(2) * random.nextLong(DAY);
    long eligible = random.nextInt(9) == 0 ? 0 : start - random.nextLong(1L << random.nextInt(24));
    int cards = random.nextInt(3);
    return new UsageFact(
        id,
        start,
        "" + id,
        "name",
        "name",
        1,
        new Membership("lab", "u", "a", "p'" + id % 3, "q", cards == 0 ? "" : "a100"),
        start,
        start + random.nextLong(1, 40 * DAY),
        Waste.NONE,
        Totals.ofPeriod(_ -> random.nextDouble(1, 100)),
        new QueueWait(eligible, random.nextInt(1, 65), cards, 0));
  }
}
