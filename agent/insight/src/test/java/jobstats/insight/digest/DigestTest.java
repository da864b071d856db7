package jobstats.insight.digest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Log;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.mail.Letter;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.QueueWait;
import jobstats.insight.usage.UsageFact;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DigestTest {
  private static final Instant MONDAY = Instant.parse("2026-03-09T12:00:00Z");

  @TempDir private Path state;

  @Test
  void eachIsToldOnceAPeriodAndTheAdminsSeeWhoImproved() {
    List<Letter> first = send(MONDAY, 2000);

    assertThat(first)
        .map(letter -> letter.notice().recipients().getFirst())
        .containsExactly("bob", "pi", "root");
    assertThat(first.get(0).report().orElseThrow()).contains("Job 7 (sim) wasted 2,000 core-hours");
    assertThat(first.get(1).report().orElseThrow()).containsPattern("bob +1 +4,000 ");
    assertThat(first.get(1).page().orElseThrow()).contains("Usage of physics on lab", "<svg");
    assertThat(send(MONDAY.plus(Duration.ofDays(1)), 2000)).isEmpty();

    List<Letter> second = send(MONDAY.plus(Duration.ofDays(7)), 100);

    assertThat(second)
        .map(letter -> letter.notice().recipients().getFirst())
        .containsExactly("pi", "root");
    assertThat(second.get(1).report().orElseThrow())
        .containsPattern("bob +no +100 .*\\(1 mail\\) +2,000 .* yes");
  }

  private List<Letter> send(Instant now, double wasted) {
    Config config =
        Config.of(
            Optional.empty(),
            YamlFile.parse(
                "{digest: {state_dir: " + state + "}, server: {account_managers: {physics: pi}}}",
                "c"));
    Digest digest = new Digest(config, "lab", AccountManagers.of(config), now);
    Map<Summand, Double> sums =
        Map.of(
            Summand.JOBS,
            1.0,
            Summand.CORE_HOURS,
            4000.0,
            Summand.SEEN_CORE_HOURS,
            4000.0,
            Summand.WASTED_CORE_HOURS,
            wasted);
    long start = now.getEpochSecond() - 7200;
    digest.add(
        new UsageFact(
            7,
            start,
            "7",
            "sim",
            1,
            new Membership("lab", "bob", "physics", "p", "q", ""),
            start,
            start + 3600,
            Waste.LOW_CPU,
            Totals.ofPeriod(summand -> sums.getOrDefault(summand, 0.0)),
            QueueWait.UNKNOWN));
    List<Letter> sent = new ArrayList<>();
    digest.send(_ -> List.of(), sent::add, Log.SILENT);
    return sent;
  }
}
