package jobstats.web.index;

import static jobstats.web.index.IndexTest.ALL;
import static jobstats.web.index.IndexTest.CONFIG;
import static jobstats.web.index.IndexTest.ZONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Log;
import jobstats.core.job.JobId;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.QueueWait;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageGroup;
import jobstats.insight.usage.UsageJob;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageTally;
import jobstats.web.identity.Visibility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobRankingTest {

  private static final UsagePeriod PERIOD =
      UsagePeriod.of(LocalDate.of(2026, 3, 27), LocalDate.of(2026, 4, 2), ZONE);

  private final SplittableRandom random = new SplittableRandom(31);
  private final List<UsageFact> ended = LongStream.range(1, 70).mapToObj(this::fact).toList();
  private final List<UsageFact> running = LongStream.range(70, 80).mapToObj(this::fact).toList();
  private UsageStore store;

  @BeforeEach
  void fill(@TempDir Path directory) {
    IndexFile file = new IndexFile(directory.resolve("usage.duckdb"), Log.SILENT);
    file.open();
    store = new UsageStore(file, ZONE);
    store.keepZone();
    store.put(
        "lab",
        ended.stream()
            .map(fact -> new IndexedAttempt(fact, IndexedAttempt.SummarySource.COMMENT, true))
            .toList(),
        Map.of());
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void pagesHaveEachJobOnceInTheOrderOfTheFigureThatTheyShow() {
    for (Column<Totals> figure : CONFIG.columns()) {
      if (figure.heading().isEmpty()) {
        continue;
      }
      List<UsageJob> jobs =
          LongStream.of(0, 40)
              .boxed()
              .flatMap(
                  skipped ->
                      read(
                          table(UsageKey.USER),
                          new JobRanking(UsageGroup.ALL, Optional.of(figure), skipped, 40))
                          .stream())
              .toList();

      assertThat(jobs)
          .map(job -> job.fact().rawId())
          .containsExactlyInAnyOrderElementsOf(
              facts().filter(PERIOD::touches).map(UsageFact::rawId).toList());
      assertThat(jobs)
          .map(
              job ->
                  figure.name().equals("jobs")
                      ? CONFIG.waste(job.sums())
                      : figure.cell().apply(job.sums()) instanceof Cell.Amount amount
                          ? amount.value()
                          : -1.0)
          .map(value -> Math.round(value * 1e6))
          .as(figure.name())
          .isSortedAccordingTo(Comparator.reverseOrder());
    }
  }

  @Test
  void theJobsOfEveryLineAddUpToIt() {
    for (UsageKey key : UsageKey.values()) {
      UsageQuestion question = table(key).rolledUp(Map.of("lab", Map.of("a1", "a0")));
      UsageTally tally = new UsageTally(question, CONFIG);
      facts().forEach(tally::add);
      for (UsageTally.Line line : tally.lines(0)) {
        UsageGroup group = new UsageGroup(List.of(key), line.keys());
        List<UsageJob> jobs = read(question, new JobRanking(group, Optional.empty(), 0, 100));

        assertThat(Totals.sum(jobs.stream().map(UsageJob::sums).toList()).cost().amount())
            .as("%s", group)
            .isCloseTo(line.sums().cost().amount(), within(1e-6));
      }
    }
  }

  @Test
  void aJobIsFoundByEitherIdButOnlyByThoseWhoSeeIt() {
    UsageFact job = ended.getFirst();
    Function<Visibility, UsageScope> of = viewer -> new UsageScope("lab", viewer, JobScope.ALL);
    for (JobId id : List.of(JobId.of(job.rawId()), new JobId(job.label()))) {
      assertThat(store.rowsOf(of.apply(new Visibility(false, job.uid(), Set.of())), id))
          .map(UsageFact::label)
          .containsExactly(job.label());
      assertThat(
              store.rowsOf(of.apply(new Visibility(false, 9, Set.of(job.groups().account()))), id))
          .hasSize(1);
      assertThat(store.rowsOf(of.apply(new Visibility(false, 9, Set.of("other"))), id)).isEmpty();
    }
  }

  private static UsageQuestion table(UsageKey key) {
    return UsageQuestion.table(PERIOD, List.of(key));
  }

  private List<UsageJob> read(UsageQuestion question, JobRanking ranking) {
    return store.read(
        List.of(ALL),
        question,
        running,
        Long.MAX_VALUE,
        rows -> ranking.read(rows, ranking.group().within(PERIOD), CONFIG));
  }

  private Stream<UsageFact> facts() {
    return Stream.concat(ended.stream(), running.stream());
  }

  /** Many reach beyond the period, or across the change of rates. */
  private UsageFact fact(long id) {
    long start = PERIOD.from() + random.nextLong(-2 * 86_400, 8 * 86_400);
    int user = random.nextInt(3);
    String name = List.of("", " it's ", "n").get(random.nextInt(3));
    return new UsageFact(
        id,
        start,
        "900_" + id,
        name,
        name,
        user,
        new Membership(
            "lab",
            "u" + user,
            "a" + user,
            "P" + random.nextInt(2),
            "q" + random.nextInt(2),
            random.nextBoolean() ? "" : "a100"),
        start,
        start + random.nextLong(1, 4 * 86_400),
        Waste.LOW_CPU,
        Totals.ofPeriod(summand -> summand == Summand.JOBS ? 1 : random.nextDouble(1, 100)),
        new QueueWait(start - random.nextLong(100), 1, 0, 0));
  }
}
