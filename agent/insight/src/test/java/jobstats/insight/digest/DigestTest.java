package jobstats.insight.digest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.mail.Letter;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.QueueWait;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsagePeriod;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Days count from a Monday at noon. Bob runs a job each day, which wastes 200 core-hours. */
class DigestTest {
  private static final long MONDAY = Instant.parse("2026-06-08T12:00:00Z").getEpochSecond();
  private static final long DAY = 86_400;
  private static final Pattern HELD = Pattern.compile("held ([\\d,]+) core-hours");

  @TempDir private Path state;
  private final List<UsageFact> jobs = new ArrayList<>();
  private final List<String> logged = new ArrayList<>();
  private final Set<String> refused = new HashSet<>();
  private String more = "";

  @BeforeEach
  void runJobs() {
    IntStream.rangeClosed(-60, 120).forEach(day -> jobs.add(job("bob", 1, day, 200)));
  }

  @Test
  void eachIsToldOnceAPeriodAndTheAdminsSeeWhoImproved() {
    jobs.removeIf(job -> job.start() > MONDAY);
    jobs.add(job("bob", 1, 7, 100));

    Map<String, Letter> first = run(0);

    assertThat(first.keySet()).containsExactly("bob", "pi", "root");
    assertThat(text(first, "bob"))
        .containsOnlyOnce("Job ")
        .contains(
            "sim: 7 jobs wasted 1,400 core-hours and 0.00 GPU-hours. The worst of them:\n"
                + "Job 100 (sim) wasted 200 core-hours");
    assertThat(text(first, "pi")).containsPattern("bob +7 +7,000 +1,400\n");
    assertThat(first.get("pi").page().orElseThrow()).contains("Usage of physics on lab", "<svg");
    assertThat(run(1)).isEmpty();
    Map<String, Letter> second = run(7);
    assertThat(second.keySet()).containsExactly("pi", "root");
    assertThat(text(second, "root")).containsPattern("bob +no +100 .*\\(1 mail\\) +1,400 .* yes");
  }

  @Test
  void aMondayThatIsMadeUpOnTuesdayLeavesTheNextOnMonday() {
    assertThat(Stream.of(0, 8, 13, 14, 21).map(day -> daysIn(run(day), "pi")))
        .containsExactly(7, 8, 0, 6, 7);
  }

  @Test
  void aRunEachDayMailsEachWeek() {
    assertThat(IntStream.range(0, 22).filter(day -> !run(day).isEmpty()))
        .containsExactly(0, 7, 14, 21);
  }

  @Test
  void aMailThatFailedIsSentAloneAndForItsOwnPeriod() {
    run(0);
    refused.addAll(Set.of("pi", "root"));
    assertThat(run(7).keySet()).containsExactly("bob");
    refused.clear();

    Map<String, Letter> tuesday = run(8);

    assertThat(tuesday.keySet()).containsExactly("pi", "root");
    assertThat(daysIn(tuesday, "pi")).isEqualTo(7);
    assertThat(text(tuesday, "root"))
        .containsPattern("bob +yes +1,400 .*\\(1 mail\\) +1,400 .* no");
    assertThat(run(9)).isEmpty();
    assertThat(daysIn(run(14), "pi")).isEqualTo(7);
  }

  @Test
  void aMailThatNobodyTriedAgainCoversBothPeriods() {
    refused.add("bob");
    run(0);
    refused.clear();

    Map<String, Letter> next = run(7);

    assertThat(List.of(daysIn(next, "bob"), daysIn(next, "pi"))).containsExactly(14, 7);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void everyDayIsCountedOnceWhateverFails(long seed) {
    int[] steps = new Random(seed).ints(14, -7, 8).toArray();
    int day = 0;
    int counted = daysIn(run(0), "pi");
    boolean failed = false;
    for (int step : steps) {
      // Sendmail is down after a step below 0, but not for so long that the period is cut.
      failed = step < 0 && !failed;
      refused.clear();
      refused.addAll(failed ? Set.of("pi") : Set.of());
      day += Math.abs(step);
      counted += daysIn(run(day), "pi");
    }
    refused.clear();
    counted += daysIn(run(day), "pi") + daysIn(run(day + 7), "pi");

    assertThat(counted).isEqualTo(7 + day + 7);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 6, 7, 10, 20, 40, 400})
  void aClockThatWasAheadOnceSkipsNothing(int ahead) {
    run(0);
    int wrong = daysIn(run(7, 7 + ahead), "pi");

    Map<String, Letter> next = run(14);

    assertThat(wrong + daysIn(next, "pi")).isEqualTo(14);
    assertThat(text(next, "bob")).contains("clock was ahead");
    assertThat(daysIn(run(21), "pi")).isEqualTo(7);
  }

  @Test
  void aFirstRunThatWasAheadDoesNotSilenceIt() {
    run(0, 365);

    assertThat(daysIn(run(0), "bob")).isEqualTo(7);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 7, 8, 10, 14, 40, 20_000})
  void aClockThatIsBehindOnceSendsNothingAndChangesNothing(int behind) {
    run(0);
    run(7);

    try {
      assertThat(run(14, 14 - behind)).isEmpty();
    } catch (Failure e) {
      assertThat(e).hasMessageContaining("this host's clock is behind");
    }

    assertThat(daysIn(run(21), "pi")).isEqualTo(14);
  }

  @Test
  void aLongPauseIsCutAndSaidAndTellsNobodyForItsLengthAlone() {
    IntStream.rangeClosed(1, 70).forEach(day -> jobs.add(job("carol", 2, day, 100)));
    run(0);

    Map<String, Letter> mails = run(70);

    assertThat(mails.keySet()).containsExactly("bob", "pi", "root");
    assertThat(daysIn(mails, "bob")).isEqualTo(28);
    String remark = "No digest covers 2026-06-0";
    assertThat(mails.keySet()).allSatisfy(to -> assertThat(text(mails, to)).contains(remark));
    assertThat(mails.get("pi").page().orElseThrow()).contains(remark);
    assertThat(logged).anyMatch(line -> line.startsWith(remark));
    assertThat(text(mails, "root")).containsPattern("bob +yes +5,600 .* no");
    assertThat(text(run(77), "bob")).doesNotContain("No digest", "clock");
  }

  @Test
  void theFirstReleasesStateGoesOnFromEachMailsOwnTime() throws IOException {
    writeFirstReleasesState(0, 1);

    Map<String, Letter> mails = run(7);

    assertThat(List.of(daysIn(mails, "bob"), daysIn(mails, "pi"))).containsExactly(7, 6);
    assertThat(text(mails, "root")).containsPattern("bob +yes .*\\(3 mails\\) +9,000 .* yes");
  }

  @Test
  void theFirstReleasesStateFromAClockThatWasAheadDoesNotSilenceIt() throws IOException {
    writeFirstReleasesState(60, 60);

    assertThat(Stream.of(0, 7).map(day -> daysIn(run(day), "bob"))).containsExactly(7, 7);
  }

  @Test
  void usersWithoutANameAreShownToTheAdminsAndFailNothing() {
    jobs.addAll(List.of(job("", 501, 0, 1001), job("", 502, 0, 1002), job("503", 503, 0, 1003)));
    more = "addresses: {502: left@example.org},";

    Map<String, Letter> mails = run(0);

    assertThat(mails.keySet()).containsExactly("left@example.org", "bob", "pi", "root");
    assertThat(text(mails, "root"))
        .containsPattern("501 +no address +1,001")
        .containsPattern("503 +no address +1,003");
    assertThat(logged).noneMatch(line -> line.contains("did not go out"));
  }

  private void writeFirstReleasesState(int bobsDay, int managersDay) throws IOException {
    String mail = "{\"time\":%d,\"core_hours\":9000,\"gpu_hours\":0,\"mails\":3}";
    Files.writeString(
        state.resolve("lab.json"),
        "{\"format\":1,\"told\":{\"user bob\":%s,\"manager pi of physics\":%s}}"
            .formatted(
                mail.formatted(MONDAY + bobsDay * DAY),
                mail.formatted(MONDAY + managersDay * DAY)));
  }

  private Map<String, Letter> run(int day) {
    return run(day, day);
  }

  /** The mails that went out, by address, on a {@code day} when the clock said {@code shown}. */
  private Map<String, Letter> run(int day, int shown) {
    Config config =
        Config.of(
            Optional.empty(),
            YamlFile.parse(
                "{digest: {%s state_dir: %s}, server: {account_managers: {physics: pi}}}"
                    .formatted(more, state),
                "c"));
    Accounting accounting =
        new Accounting(jobs.stream().filter(job -> job.start() < MONDAY + day * DAY).toList());
    Map<String, Letter> sent = new LinkedHashMap<>();
    new Digest(config, "lab", AccountManagers.of(config), accounting, (_, line) -> logged.add(line))
        .send(
            Instant.ofEpochSecond(MONDAY + shown * DAY),
            letter -> {
              String to = letter.notice().recipients().getFirst();
              if (refused.contains(to)) {
                throw new Failure("the queue is closed");
              }
              assertThat(sent.put(to, letter)).isNull();
            });
    return sent;
  }

  private static String text(Map<String, Letter> mails, String to) {
    return Optional.ofNullable(mails.get(to)).flatMap(Letter::report).orElse("");
  }

  /** How many days' jobs a mail counts; 0 if there is no mail. */
  private static int daysIn(Map<String, Letter> mails, String to) {
    return HELD.matcher(text(mails, to))
        .results()
        .mapToInt(held -> Integer.parseInt(held.group(1).replace(",", "")) / 1000)
        .sum();
  }

  /** 1,000 core-hours in the second before noon. */
  private static UsageFact job(String user, long uid, int day, double wasted) {
    Map<Summand, Double> sums =
        Map.of(
            Summand.JOBS,
            1.0,
            Summand.CORE_HOURS,
            1000.0,
            Summand.SEEN_CORE_HOURS,
            1000.0,
            Summand.WASTED_CORE_HOURS,
            wasted);
    long start = MONDAY + day * DAY - 1;
    return new UsageFact(
        100 + day,
        start,
        Integer.toString(100 + day),
        "sim",
        "sim",
        uid,
        new Membership("lab", user, "physics", "p", "q", ""),
        start,
        start + 1,
        Waste.LOW_CPU,
        Totals.ofPeriod(summand -> sums.getOrDefault(summand, 0.0)),
        QueueWait.UNKNOWN);
  }

  private record Accounting(List<UsageFact> jobs) implements DigestSource {
    @Override
    public void read(UsagePeriod period, Consumer<UsageFact> sink) {
      jobs.stream().filter(period::touches).forEach(sink);
    }

    @Override
    public boolean hasJobStartedIn(UsagePeriod period) {
      return jobs.stream().anyMatch(period::touches);
    }

    @Override
    public Map<UsageFact, ListedJob> describe(List<UsageFact> listed) {
      return Map.of();
    }
  }
}
