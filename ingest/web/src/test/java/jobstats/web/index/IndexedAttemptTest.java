package jobstats.web.index;

import static jobstats.insight.totals.Summand.CARD_HOURS;
import static jobstats.insight.totals.Summand.CORE_HOURS;
import static jobstats.insight.totals.Summand.EMISSIONS_G;
import static jobstats.insight.totals.Summand.EMISSIONS_KWH;
import static jobstats.insight.totals.Summand.ENERGY_KWH;
import static jobstats.insight.totals.Summand.ESTIMATED_KWH;
import static jobstats.insight.totals.Summand.JOBS;
import static jobstats.insight.totals.Summand.SEEN_CORE_HOURS;
import static jobstats.insight.totals.Summand.UNMETERED_CORE_HOURS;
import static jobstats.insight.totals.Summand.USED_CORE_HOURS;
import static jobstats.web.index.IndexedAttempt.SummarySource.COMMENT;
import static jobstats.web.index.IndexedAttempt.SummarySource.DATABASE;
import static jobstats.web.index.IndexedAttempt.SummarySource.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.QueueWait;
import jobstats.insight.usage.UsageFact;
import jobstats.web.index.IndexedAttempt.SummarySource;
import org.junit.jupiter.api.Test;

class IndexedAttemptTest {
  private static final Map<Summand, Integer> KNOWN =
      Map.of(
          JOBS,
          1,
          CORE_HOURS,
          8,
          SEEN_CORE_HOURS,
          8,
          USED_CORE_HOURS,
          2,
          ENERGY_KWH,
          4,
          ESTIMATED_KWH,
          4,
          EMISSIONS_KWH,
          4,
          EMISSIONS_G,
          800);
  private static final Map<Summand, Integer> UNSEEN =
      Map.of(SEEN_CORE_HOURS, 0, USED_CORE_HOURS, 0);

  @Test
  void whatNoSourceTellsAnyMoreIsKeptBesideNewFigures() {
    IndexedAttempt old = row(NONE, true, Waste.LOW_CPU, "normal", "a100", Map.of());
    IndexedAttempt blind =
        row(
            NONE,
            false,
            Waste.NONE,
            "",
            "gpu",
            Map.of(
                SEEN_CORE_HOURS,
                0,
                USED_CORE_HOURS,
                0,
                ENERGY_KWH,
                0,
                ESTIMATED_KWH,
                0,
                EMISSIONS_KWH,
                0,
                EMISSIONS_G,
                0,
                UNMETERED_CORE_HOURS,
                8,
                CARD_HOURS,
                3));

    assertSame(
        blind.keeping(old),
        row(NONE, true, Waste.LOW_CPU, "normal", "a100", Map.of(CARD_HOURS, 3)));
    assertSame(old.keeping(blind), old);
  }

  @Test
  void anEstimateForANodeThatHasLeftIsKeptAndTakesANewIntensity() {
    IndexedAttempt threadsAsCores =
        row(
            COMMENT,
            false,
            Waste.NONE,
            Map.of(ENERGY_KWH, 8, ESTIMATED_KWH, 8, EMISSIONS_KWH, 8, EMISSIONS_G, 800));

    assertSame(
        threadsAsCores.keeping(row(COMMENT, true, Waste.LOW_CPU, Map.of())),
        row(COMMENT, true, Waste.LOW_CPU, Map.of(EMISSIONS_G, 400)));
  }

  @Test
  void correctedEnergyTakesTheOldIntensityIfThatIsGone() {
    IndexedAttempt corrected =
        row(
            COMMENT,
            true,
            Waste.NONE,
            Map.of(ENERGY_KWH, 2, ESTIMATED_KWH, 2, EMISSIONS_KWH, 0, EMISSIONS_G, 0));

    assertSame(
        corrected.keeping(row(COMMENT, true, Waste.LOW_CPU, Map.of())),
        row(
            COMMENT,
            true,
            Waste.NONE,
            Map.of(ENERGY_KWH, 2, ESTIMATED_KWH, 2, EMISSIONS_KWH, 2, EMISSIONS_G, 400)));
  }

  @Test
  void aSummaryIsForgottenOnlyIfItWasTakenOutOfSlurmsRow() {
    IndexedAttempt bare = row(NONE, true, Waste.NONE, UNSEEN);
    IndexedAttempt external = row(DATABASE, true, Waste.LOW_CPU, Map.of(ESTIMATED_KWH, 0));

    assertSame(bare.keeping(row(COMMENT, true, Waste.LOW_CPU, Map.of())), bare);
    assertSame(bare.keeping(external), external);
  }

  @Test
  void aResizedJobIsNotCountedAgainWhenItsFirstRowIsPurged() {
    IndexedAttempt second = row(COMMENT, true, Waste.NONE, Map.of(JOBS, 0));

    assertSame(row(COMMENT, true, Waste.NONE, Map.of(CORE_HOURS, 20)).keeping(second), second);
  }

  @Test
  void everyFigureThatSlurmsRowAloneDoesNotGiveCanBeKept() {
    assertThat(Summand.OF_PERIODS)
        .filteredOn(
            summand ->
                Stream.of(IndexedAttempt.OF_USE, IndexedAttempt.OF_ENERGY, IndexedAttempt.OF_CARBON)
                    .noneMatch(kept -> kept.contains(summand)))
        .containsOnly(
            JOBS,
            CORE_HOURS,
            Summand.GPU_HOURS,
            CARD_HOURS,
            Summand.MEMORY_GB_HOURS,
            Summand.SIZED_CORE_HOURS,
            Summand.RUNAWAY_CORE_HOURS);
  }

  private static IndexedAttempt row(
      SummarySource summary, boolean nodeKnown, Waste waste, Map<Summand, Integer> changes) {
    return row(summary, nodeKnown, waste, "normal", "a100", changes);
  }

  private static IndexedAttempt row(
      SummarySource summary,
      boolean nodeKnown,
      Waste waste,
      String qos,
      String model,
      Map<Summand, Integer> changes) {
    Map<Summand, Integer> sums = new HashMap<>(KNOWN);
    sums.putAll(changes);
    return new IndexedAttempt(
        new UsageFact(
            7,
            90,
            "7",
            "relax",
            "relax",
            1,
            new Membership("lab", "ann", "physics", "main", qos, model),
            100,
            7300,
            waste,
            Totals.ofPeriod(summand -> sums.getOrDefault(summand, 0)),
            QueueWait.UNKNOWN),
        summary,
        nodeKnown);
  }

  private static void assertSame(IndexedAttempt actual, IndexedAttempt expected) {
    assertThat(actual).usingRecursiveComparison().isEqualTo(expected);
    assertThat(actual.isSameAs(expected)).isTrue();
  }
}
