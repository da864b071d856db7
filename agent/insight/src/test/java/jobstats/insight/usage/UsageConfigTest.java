package jobstats.insight.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.totals.Cost;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageConfigTest {
  private static final long JULY = Instant.parse("2026-07-01T00:00:00Z").getEpochSecond();

  @Test
  void eachHourHasTheRatesOfItsOwnTimeInWhateverOrderTheyAreWritten() {
    UsageConfig config =
        config(
            """
            rates: {default: {gpu_hour: 4}}, earlier_rates: [
              {until: 2026-07-01T00:00Z, rates: {default: {gpu_hour: 2}}},
              {until: 2026-06-30 22:00:00Z, rates: {GPU: {gpu_hour: 1}}}]\
            """);
    UsageTally tally =
        new UsageTally(
            UsageQuestion.table(
                new UsagePeriod(JULY - 86_400, JULY + 86_400, ZoneOffset.UTC),
                List.of(UsageKey.MONTH)),
            config);

    tally.add(
        new UsageFact(
            1,
            0,
            "1",
            "",
            "",
            1,
            new Membership("lab", "u", "a", "gpu", "", ""),
            JULY - 3 * 3600,
            JULY + 5 * 3600,
            Waste.NONE,
            Totals.ofPeriod(summand -> summand == Summand.GPU_HOURS ? 8 : 0),
            QueueWait.UNKNOWN));

    assertThat(tally.lines(0))
        .map(line -> line.sums().cost())
        .containsExactly(
            new Cost(1 + 2 * 2, List.of("before 2026-06-30 22:00:00Z", "before 2026-07-01T00:00Z")),
            new Cost(5 * 4, List.of("current")));
    assertThat(tally.pricing().orElseThrow())
        .contains(
            "in partition gpu, 0 a core-hour and 1 a GPU-hour.",
            "changed at 2026-06-30 22:00, 2026-07-01 00:00 (Z).");
  }

  @Test
  void aPartitionWithoutARateIsNamed() {
    Rates rates = config("rates: {hole: {core_hour: 1}}").rates().getFirst();

    assertThat(rates.costOf(new Totals(), "whole").gap().orElseThrow())
        .contains("partition \"whole\" cost nothing");
    assertThat(rates.costOf(new Totals(), "Hole").gap()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          earlier_rates: [{until: 2026-07-01, rates: {}}] | needs usage.rates
          rates: {}, earlier_rates: [{until: 2026-07-01}] | rates is missing
          rates: {}, earlier_rates: [{rates: {}}] | until is missing
          rates: {}, earlier_rates: [{until: 2026-02-30, rates: {}}] | a time such as 2026-07-01
          rates: {}, earlier_rates: [{until: 01.07.2026, rates: {}}] | a time such as 2026-07-01
          rates: {}, earlier_rates: [{until: 2026-07-01, rates: {}}, {until: 2026-07-01T00:00, rates: {}}] | is that of another item
          """)
  void ratesThatLeaveADoubtAreRefused(String section, String cause) {
    assertThatThrownBy(() -> config(section))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(cause);
  }

  private static UsageConfig config(String section) {
    return UsageConfig.of(
        Config.of(Optional.empty(), YamlFile.parse("usage: {" + section + "}", "c")));
  }
}
