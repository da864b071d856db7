package jobstats.web.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.accounting.JobScope;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.QueueWait;
import jobstats.insight.usage.Saving;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageTally;
import jobstats.web.identity.Visibility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexTest {
  /** Its clocks change on 29 March 2026. */
  static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  private static final long FIRST = LocalDate.of(2026, 3, 20).atStartOfDay(ZONE).toEpochSecond();
  private static final long SPAN = 20 * 86_400;
  static final UsageConfig CONFIG =
      UsageConfig.of(
          Config.of(
              Optional.empty(),
              YamlFile.parse(
"""
usage:
  rates: {default: {core_hour: 0.01}, p1: {core_hour: 1, gpu_hour: 2}}
  earlier_rates:
    - {until: "2026-03-30T00:00+02:00", rates: {default: {gpu_hour: 3}}}
    - {until: "2026-03-24T08:30Z", rates: {p2: {core_hour: 5}}}
""",
                  "c")));
  static final UsageScope ALL =
      new UsageScope("lab", new Visibility(true, 0, Set.of()), JobScope.ALL);

  private final SplittableRandom random = new SplittableRandom(18);
  private final List<UsageFact> facts =
      LongStream.range(0, 300).mapToObj(id -> fact("lab", id)).toList();
  private final List<String> warnings = new ArrayList<>();
  private Path path;
  private IndexFile file;

  @BeforeEach
  void fill(@TempDir Path directory) {
    path = directory.resolve("usage.duckdb");
    file = new IndexFile(path, (_, message) -> warnings.add(message));
    file.open();
    new UsageStore(file, ZONE).keepZone();
    put("lab", facts);
  }

  @AfterEach
  void close() {
    file.close();
  }

  @Test
  void howeverASpanIsCutAndGroupedThePartsAddUpAndAreThoseOfTheCommand() {
    for (int round = 0; round < 40; round++) {
      long[] cuts =
          LongStream.generate(this::time).distinct().limit(random.nextInt(2, 6)).sorted().toArray();
      UsageScope scope =
          random.nextBoolean()
              ? ALL
              : new UsageScope(
                  "lab",
                  new Visibility(false, 1, Set.of("a0")),
                  new JobScope(List.of(), List.of(), List.of("P1")));
      ZoneId zone = random.nextInt(4) > 0 ? ZONE : ZoneId.of("America/St_Johns");
      List<UsageFact> running =
          LongStream.range(1000, 1000 + 20 * random.nextInt(2))
              .mapToObj(id -> fact("lab", id))
              .toList();
      Map<String, Map<String, String>> rollUp =
          random.nextBoolean()
              ? Map.of()
              : Map.of("lab", Map.of("a1", "a0"), "other", Map.of("a0", "x"));
      Totals parts = new Totals();
      for (int i = 1; i < cuts.length; i++) {
        List<UsageKey> keys =
            Stream.generate(() -> pick(UsageKey.values()))
                .limit(random.nextInt(1, 3))
                .distinct()
                .toList();
        UsageQuestion question =
            UsageQuestion.report(new UsagePeriod(cuts[i - 1], cuts[i], zone), keys, true)
                .rolledUp(rollUp);
        UsageTally indexed = assertAnswers(scope, question, facts, running);
        parts.add(indexed.total());
      }
      assertSameSums(
          parts,
          ask(
                  scope,
                  UsageQuestion.table(
                      new UsagePeriod(cuts[0], cuts[cuts.length - 1], ZONE),
                      List.of(UsageKey.USER)),
                  running)
              .total());
    }
  }

  @Test
  void wholeMonthsAnswerAsTheirJobsWouldAlsoWhileSomeAreOutOfDate() {
    List<UsageFact> all = new ArrayList<>(facts);
    all.addAll(halfYear(1000, 600));
    put("lab", all);
    addUpMonths();
    List<UsageFact> running = halfYear(2000, 10);
    List<UsageScope> scopes =
        List.of(
            ALL,
            new UsageScope("lab", Visibility.ofAccounts(Set.of("a0")), JobScope.ALL),
            new UsageScope("lab", new Visibility(false, 0, Set.of()), JobScope.ALL),
            new UsageScope(
                "lab", ALL.visibility(), new JobScope(List.of("u'1"), List.of(), List.of("p1"))));

    for (int round = 0; round < 44; round++) {
      if (round % 10 == 9) {
        // It moves, and so changes the months that it leaves too.
        int place = random.nextInt(all.size());
        UsageFact old = all.get(place);
        long start = old.start() - 40 * 86_400;
        all.set(place, fact("lab", old.rawId(), old.submitted(), start, start + 99));
        put("lab", List.of(all.get(place)));
      } else if (round % 10 == 4) {
        addUpMonths();
      }
      UsagePeriod months =
          UsagePeriod.of(
              LocalDate.of(2025, 10, 1),
              LocalDate.of(2026, 3, 31),
              round % 7 > 0 ? ZONE : ZoneId.of("America/St_Johns"));
      UsagePeriod period =
          random.nextBoolean()
              ? months
              : months.part(months.from() + random.nextLong(SPAN), time());
      UsageKey key = List.of(UsageKey.values()).get(round % UsageKey.values().length);
      assertAnswers(
          scopes.get(round % scopes.size()),
          UsageQuestion.table(period, Stream.of(key, pick(UsageKey.values())).distinct().toList())
              .rolledUp(round % 3 > 0 ? Map.of() : Map.of("lab", Map.of("a1", "a0"))),
          all,
          random.nextBoolean() ? running : List.of());
    }
  }

  @Test
  void aFileOfFormat2GetsItsMonthsWhichThenAnswerAloneUntilTheZoneChanges() {
    UsageStore store = new UsageStore(file, ZONE);
    store.put("lab", List.of(), Map.of(1L, UsageStore.Batch.settled(2)));
    run(
        "DROP TABLE summed_months; DROP TABLE months; DROP TABLE account_days; DROP TABLE"
            + " named_months; UPDATE notes SET text = 2 WHERE name = 'format'");
    reopen();
    UsagePeriod april = UsagePeriod.of(LocalDate.of(2026, 4, 1), LocalDate.of(2026, 4, 30), ZONE);
    assertAnswers(ALL, UsageQuestion.table(april, List.of(UsageKey.USER)), facts, List.of());
    assertThat(store.batches("lab", 0, 9)).as("no job is read again").hasSize(1);

    addUpMonths();
    run("DELETE FROM attempts; DELETE FROM days");
    for (String by : List.of("user,month", "account,day", "name")) {
      assertAnswers(ALL, UsageQuestion.table(april, UsageKey.parse(by)), facts, List.of());
    }

    new UsageStore(file, ZoneId.of("Pacific/Auckland")).keepZone();
    assertThat(total(ZONE).jobs()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"name,day", "day,name", "week,name"})
  void aLongTableComesInPartsThatHaveEachLineOnceAndInOrder(String by) {
    List<UsageFact> many =
        LongStream.range(1000, 61_000)
            .mapToObj(
                id -> {
                  UsageFact like = facts.get((int) id % facts.size());
                  return new UsageFact(
                      id,
                      0,
                      "" + id,
                      " job " + id,
                      " job " + id,
                      1,
                      like.groups(),
                      like.start(),
                      like.start() + 9,
                      Waste.NONE,
                      like.sums(),
                      like.queued());
                })
            .toList();
    UsageStore store = new UsageStore(file, ZONE);
    put("lab", many);
    UsageQuestion question =
        UsageQuestion.table(new UsagePeriod(FIRST - 5000, FIRST + SPAN, ZONE), UsageKey.parse(by));
    List<List<UsageTally.Line>> parts = new ArrayList<>();

    Optional<String> next = Optional.empty();
    do {
      Optional<String> after = next;
      UsageTally tally = new UsageTally(question, CONFIG);
      next =
          store.read(
              List.of(ALL),
              question,
              List.of(),
              Long.MAX_VALUE,
              rows -> {
                TablePart part = TablePart.of(rows, question, after);
                new IndexReader(rows, part, tally).read();
                return part.next();
              });
      parts.add(tally.lines(0));
    } while (next.isPresent());

    Function<UsageTally.Line, List<Object>> gist =
        line -> List.of(line.keys(), line.sums().jobs(), line.sums().waits());
    assertThat(parts.size()).isBetween(2, 4);
    assertThat(parts.getFirst().size()).isLessThan(20_000);
    assertThat(
            parts.stream()
                .flatMap(List::stream)
                .map(gist)
                .toList()
                .equals(ask(ALL, question).lines(0).stream().map(gist).toList()))
        .isTrue();
  }

  @Test
  void aRowThatIsReadAgainReplacesItselfAndOthersStay() {
    Totals before = total(ZONE);

    assertThat(put("lab", facts.subList(0, 100))).as("months that changed").isEmpty();
    put("other", LongStream.range(0, 99).mapToObj(id -> fact("other", id)).toList());

    assertSame(total(ZONE), before);
    assertThat(before.get(Summand.JOBS)).isEqualTo(facts.size());
  }

  @Test
  void anotherTimeZoneMovesTheDaysAndLosesNothing() {
    Totals before = total(ZONE);
    ZoneId other = ZoneId.of("Pacific/Auckland");

    new UsageStore(file, other).keepZone();

    assertSame(total(other), before);
    UsageQuestion day =
        UsageQuestion.table(
            UsagePeriod.of(LocalDate.of(2026, 3, 25), LocalDate.of(2026, 3, 25), other),
            List.of(UsageKey.DAY));
    UsageTally streamed = new UsageTally(day, CONFIG);
    facts.forEach(streamed::add);
    assertSame(ask(ALL, day).total(), streamed.total());
  }

  @Test
  void aSparseHistoryAndRowsFrom1970AreAddedUpInAnyZone() {
    List<UsageFact> odd = new ArrayList<>();
    for (int day = 0; day < 1100; day++) {
      for (int job = random.nextInt(20); job >= 0; job--) {
        long start = FIRST - day * 86_400L - random.nextInt(86_400);
        odd.add(fact("lab", 1000 + odd.size(), start, start + random.nextInt(200_000)));
      }
    }
    odd.add(fact("lab", 900, 1, 60));
    odd.add(fact("lab", 901, 5, FIRST + 9));
    put("lab", odd);
    put("lab", List.of(fact("lab", 901, 5, FIRST + 99)));
    odd.set(odd.size() - 1, fact("lab", 901, 5, FIRST + 9));
    put("lab", List.of(odd.getLast()));

    for (ZoneId zone : List.of(ZONE, ZoneId.of("America/Los_Angeles"))) {
      new UsageStore(file, zone).keepZone();
      UsageQuestion question =
          UsageQuestion.table(
              UsagePeriod.of(LocalDate.of(1969, 12, 1), LocalDate.of(2026, 12, 31), zone),
              List.of(UsageKey.MONTH));
      UsageTally streamed = new UsageTally(question, CONFIG);
      Stream.concat(facts.stream(), odd.stream()).forEach(streamed::add);
      List<UsageTally.Line> lines = ask(ALL, question).lines(0);

      assertThat(lines).hasSameSizeAs(streamed.lines(0)).hasSizeGreaterThan(670);
      for (int line = 0; line < lines.size(); line++) {
        assertThat(lines.get(line).sums().cores().held())
            .isCloseTo(streamed.lines(0).get(line).sums().cores().held(), within(1e-3));
      }
    }
  }

  @Test
  void aLaterReleasesFileIsLeftAsItIs() {
    run("UPDATE notes SET text = " + (Migrations.FORMAT + 1) + " WHERE name = 'format'");
    file.close();

    assertThatThrownBy(file::open).hasMessageContaining("from a later release");
    assertThat(path.getParent().toFile().list()).containsExactly("usage.duckdb");
  }

  @Test
  void aFileThatLacksAColumnGetsItAndHasItsJobsReadAgain() {
    UsageStore store = new UsageStore(file, ZONE);
    store.put("lab", List.of(), Map.of(1L, UsageStore.Batch.settled(2)));
    Totals before = total(ZONE);
    reopen();
    assertThat(store.batches("lab", 0, 9)).hasSize(1);
    run("ALTER TABLE attempts DROP card_hours; ALTER TABLE days DROP card_hours");
    reopen();

    assertThat(total(ZONE).jobs()).isEqualTo(facts.size());
    assertThat(total(ZONE).get(Summand.CARD_HOURS)).isZero();
    assertThat(store.batches("lab", 0, 9)).isEmpty();
    put("lab", facts);
    assertSame(total(ZONE), before);
  }

  @Test
  void aReleasedFileOpensWholeAlsoAfterAKillAndTakesNewJobs(@TempDir Path image)
      throws IOException {
    file.close();
    Path released =
        Path.of("../../lab/src/test/resources/released/37ff498/web-state/usage/usage.duckdb");
    Files.copy(released, path, StandardCopyOption.REPLACE_EXISTING);
    file.open();
    for (String name : List.of("usage.duckdb", "usage.duckdb.wal")) {
      Files.copy(path.resolveSibling(name), image.resolve(name));
    }
    file.close();
    file = new IndexFile(image.resolve("usage.duckdb"), (_, message) -> warnings.add(message));
    file.open();
    UsageStore store = new UsageStore(file, ZONE);
    UsageQuestion question =
        UsageQuestion.report(
            UsagePeriod.of(LocalDate.of(2020, 1, 1), LocalDate.of(2030, 1, 1), ZONE),
            List.of(UsageKey.USER),
            true);
    Totals before = ask(ALL, question).total();
    store.keepZone();
    put("lab", facts);

    assertThat(before.jobs()).isEqualTo(6);
    assertThat(before.cores().held()).isCloseTo(3.334444, within(1e-6));
    assertThat(ask(ALL, question).total().jobs()).isEqualTo(6 + facts.size());
    assertThat(store.coverages())
        .isEqualTo(Map.of("lab", new IndexCoverage(1_798_624_798, 0, 0, List.of())));
    assertThat(store.batches("lab", 0, Long.MAX_VALUE)).as("all are read again").isEmpty();
    assertThat(warnings).isEmpty();
  }

  /** Returns the index's answer, which must be the one that the command adds up from the facts. */
  private UsageTally assertAnswers(
      UsageScope scope, UsageQuestion question, List<UsageFact> ended, List<UsageFact> running) {
    UsageTally indexed = ask(scope, question, running);
    UsageTally streamed = new UsageTally(question, CONFIG);
    Stream.concat(ended.stream(), running.stream()).filter(scope::includes).forEach(streamed::add);
    List<UsageTally.Line> lines = indexed.lines(0);
    List<UsageTally.Line> expected = streamed.lines(0);

    assertThat(lines)
        .map(UsageTally.Line::keys)
        .as("%s", question)
        .isEqualTo(expected.stream().map(UsageTally.Line::keys).toList());
    for (int line = 0; line < lines.size(); line++) {
      assertSame(lines.get(line).sums(), expected.get(line).sums());
    }
    assertSame(indexed.total(), streamed.total());
    assertThat(indexed.worst())
        .map(UsageFact::rawId)
        .isEqualTo(streamed.worst().stream().map(UsageFact::rawId).toList());
    assertThat(indexed.savings())
        .map(Saving::words)
        .isEqualTo(streamed.savings().stream().map(Saving::words).toList());
    return indexed;
  }

  private void addUpMonths() {
    UsageStore store = new UsageStore(file, ZONE);
    assertThat(LongStream.range(0, 20).anyMatch(_ -> !store.addUpMonth(FIRST + 3 * SPAN))).isTrue();
  }

  /** Before the other facts. Many start at a midnight, and some last for weeks. */
  private List<UsageFact> halfYear(long firstId, int count) {
    return LongStream.range(firstId, firstId + count)
        .mapToObj(
            id -> {
              long start = time() - random.nextInt(9) * SPAN;
              return fact("lab", id, start, start + random.nextLong(1L << random.nextInt(23)));
            })
        .toList();
  }

  private Set<YearMonth> put(String cluster, List<UsageFact> some) {
    return new UsageStore(file, ZONE)
        .put(
            cluster,
            some.stream()
                .map(fact -> new IndexedAttempt(fact, IndexedAttempt.SummarySource.COMMENT, true))
                .toList(),
            Map.of());
  }

  private void run(String sql) {
    file.call(connection -> IndexSchema.run(connection, sql));
  }

  private void reopen() {
    file.close();
    file.open();
  }

  private Totals total(ZoneId zone) {
    return ask(
            ALL,
            UsageQuestion.table(
                UsagePeriod.of(LocalDate.of(2026, 1, 1), LocalDate.of(2026, 12, 31), zone),
                List.of(UsageKey.MONTH)))
        .total();
  }

  private UsageTally ask(UsageScope scope, UsageQuestion question) {
    return ask(scope, question, List.of());
  }

  private UsageTally ask(UsageScope scope, UsageQuestion question, List<UsageFact> running) {
    UsageTally tally = new UsageTally(question, CONFIG);
    return new UsageStore(file, ZONE)
        .read(
            List.of(scope),
            question,
            running,
            Long.MAX_VALUE,
            rows -> {
              new IndexReader(rows, TablePart.whole(question.period()), tally).read();
              return tally;
            });
  }

  private <T> T pick(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** Often a midnight, where jobs begin and end too. */
  private long time() {
    long time = FIRST + random.nextLong(SPAN);
    return random.nextBoolean()
        ? time
        : LocalDate.ofInstant(Instant.ofEpochSecond(time), ZONE).atStartOfDay(ZONE).toEpochSecond();
  }

  private UsageFact fact(String cluster, long id) {
    long start = time();
    long end =
        random.nextInt(10) == 0
            ? start
            : Math.max(start + random.nextLong(9000), random.nextInt(4) == 0 ? time() : 0);
    return fact(cluster, id, start, end);
  }

  private UsageFact fact(String cluster, long id, long start, long end) {
    return fact(cluster, id, start, start, end);
  }

  private UsageFact fact(String cluster, long id, long submitted, long start, long end) {
    int user = random.nextInt(4);
    Membership groups =
        new Membership(
            cluster,
            "u'" + user,
            "a" + user % 2,
            "p" + random.nextInt(3),
            "q" + random.nextInt(2),
            random.nextBoolean() ? "" : "a100");
    return new UsageFact(
        id,
        submitted,
        "" + id,
        "n" + id % 3,
        "n" + id % 3,
        user,
        groups,
        start,
        end,
        pick(Waste.values()),
        Totals.ofPeriod(
            summand ->
                summand == Summand.JOBS
                    ? 1
                    : random.nextDouble((double) (end - start + 1)) * Long.signum(end - start)),
        random.nextInt(9) == 0
            ? QueueWait.UNKNOWN
            : new QueueWait(start - random.nextLong(1L << random.nextInt(20)), 4, 1, 600));
  }

  private static void assertSame(Totals actual, Totals expected) {
    assertSameSums(actual, expected);
    assertThat(actual.waits()).isEqualTo(expected.waits());
  }

  private static void assertSameSums(Totals actual, Totals expected) {
    for (Summand summand : Summand.OF_PERIODS) {
      assertThat(actual.get(summand))
          .as(summand.key())
          .isCloseTo(expected.get(summand), within(1e-4));
    }
    assertThat(actual.cost().amount()).isCloseTo(expected.cost().amount(), within(1e-4));
    assertThat(actual.cost().rates()).isEqualTo(expected.cost().rates());
  }
}
