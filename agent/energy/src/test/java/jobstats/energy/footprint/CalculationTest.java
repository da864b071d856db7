package jobstats.energy.footprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class CalculationTest {
  private static final List<Model.Step> STREAMING =
      List.of(new Model.Step("streaming", Duration.ofMinutes(20), 1));

  private static Calculation of(
      Server.Type type, Duration duration, double gpus, Model.UsagePattern... patterns) {
    Server d = Server.DEFAULT;
    Server server =
        new Server(
            type,
            d.gpus(),
            d.watts(),
            d.idleWatts(),
            d.ramBytes(),
            d.gpuKg(),
            d.restKg(),
            d.lifespan(),
            d.pue(),
            d.intensity());
    return new Calculation(
        new Model(
            Instant.EPOCH,
            server,
            new Model.Request(duration, gpus, 50e6, 150e3, 100e3),
            List.of(patterns)));
  }

  private static Model.UsagePattern pattern(String name, double intensity, double... starts) {
    return new Model.UsagePattern(name, intensity, starts, STREAMING);
  }

  private static void expect(
      Calculation c, Attribute attribute, double precision, double... values) {
    assertThat(attribute.series(c).values().iterator().next().get())
        .as(attribute.key())
        .containsExactly(values, within(precision));
  }

  @Test
  void oneSecondRequestsOfAStreamingJourney() {
    Calculation c = of(Server.Type.SERVERLESS, Duration.ofSeconds(1), 1, pattern("p", 85, 6, 1, 7));
    expect(c, Attribute.HOURLY_OCCURRENCES_PER_USAGE_PATTERN, 0, 6, 1, 7);
    expect(c, Attribute.HOURLY_AVG_OCCURRENCES_PER_USAGE_PATTERN, 5e-6, 0.00167, 0.000278, 0.00194);
    expect(c, Attribute.HOURLY_DATA_TRANSFERRED_PER_USAGE_PATTERN, 1e-9, 900, 150, 1050);
    expect(c, Attribute.HOURLY_DATA_STORED_ACROSS_USAGE_PATTERNS, 1e-9, 600, 100, 700);
    expect(c, Attribute.FABRICATION_IMPACT_REPARTITION_WEIGHTS, 5e-3, 2, 0.333, 2.33);
    expect(c, Attribute.USAGE_IMPACT_REPARTITION_WEIGHT_SUM, 0.5, 170, 28.3, 198);
    expect(c, Attribute.USAGE_IMPACT_REPARTITION, 0, 1, 1, 1);
  }

  @Test
  void longRequestsOnAutoscalingServers() {
    Calculation c =
        of(Server.Type.AUTOSCALING, Duration.ofMinutes(150), 2, pattern("p", 85, 2, 0, 1, 4));
    expect(c, Attribute.HOURLY_AVG_OCCURRENCES_ACROSS_USAGE_PATTERNS, 1e-9, 2, 2, 2, 5, 4.5, 2);
    expect(
        c,
        Attribute.HOURLY_DATA_TRANSFERRED_ACROSS_USAGE_PATTERNS,
        1e-9,
        120,
        120,
        120,
        300,
        270,
        120);
    expect(c, Attribute.FABRICATION_IMPACT_REPARTITION_WEIGHT_SUM, 5e-4, 0.667, 0, 0.333, 1.333);
    expect(c, Attribute.USAGE_IMPACT_REPARTITION_WEIGHTS, 0.05, 56.67, 0, 28.33, 113.3);
    assertThat(c.impact().energyKwh())
        .containsExactly(new double[] {1.92, 1.92, 1.92, 4.92, 4.5, 1.92}, within(1e-9));
    assertThat(c.impact().totalUsageKg()).isCloseTo(6.84, within(1e-9));
    assertThat(c.impact().totalFabricationKg()).isCloseTo(0.589398, within(5e-7));
  }

  @Test
  void twoCountriesOnPremise() {
    Calculation c =
        of(
            Server.Type.ON_PREMISE,
            Duration.ofMinutes(30),
            1,
            pattern("a", 85, 3, 0, 9, 6),
            pattern("b", 200, 3, 3, 6, 0));
    expect(c, Attribute.HOURLY_AVG_OCCURRENCES_ACROSS_USAGE_PATTERNS, 1e-9, 3, 1.5, 7.5, 3);
    expect(c, Attribute.HOURLY_DATA_TRANSFERRED_ACROSS_USAGE_PATTERNS, 1e-9, 900, 450, 2250, 900);
    expect(c, Attribute.FABRICATION_IMPACT_REPARTITION_WEIGHTS, 1e-9, 2, 1, 5, 2);
    expect(c, Attribute.USAGE_IMPACT_REPARTITION_WEIGHTS, 1e-9, 285, 200, 655, 170);
    assertThat(c.impact().energyKwh())
        .containsExactly(new double[] {1.74, 1.11, 3.63, 1.74}, within(1e-9));
    assertThat(c.impact().totalUsageKg()).isCloseTo(3.288, within(1e-9));
    assertThat(c.impact().totalFabricationKg()).isCloseTo(0.471519, within(5e-7));
  }

  @Test
  void aLaterStepStartsAfterTheWholeHoursBeforeIt() {
    List<Model.Step> steps =
        List.of(
            new Model.Step("a", Duration.ofMinutes(110), 1),
            new Model.Step("b", Duration.ofMinutes(10), 2),
            new Model.Step("c", Duration.ZERO, 4));
    expect(
        of(
            Server.Type.SERVERLESS,
            Duration.ofSeconds(1),
            1,
            new Model.UsagePattern("p", 1, new double[] {1}, steps)),
        Attribute.HOURLY_OCCURRENCES_PER_USAGE_PATTERN,
        0,
        1,
        2,
        4);
  }

  @Property(seed = "9")
  void spreadingIsItsDefinitionAndKeepsEmptyHoursEmpty(
      @ForAll @Size(min = 1, max = 40) List<@IntRange(max = 3) Integer> tenths,
      @ForAll @IntRange(min = 1, max = 200) int quarters) {
    double[] starts = tenths.stream().mapToDouble(n -> n / 10.0).toArray();
    double hours = quarters / 4.0;
    double[] spread = HourlySeries.spread(starts, hours);
    for (int t = 0; t < spread.length; t++) {
      double expected = 0;
      for (int s = 0; s <= Math.min(t, starts.length - 1); s++) {
        expected += starts[s] * Math.clamp(hours - (t - s), 0, 1);
      }
      assertThat(spread[t]).isCloseTo(expected, within(expected * 1e-12));
    }
    assertThat(HourlySeries.total(spread))
        .isCloseTo(HourlySeries.total(starts) * hours, within(1e-9));
  }

  @Property(seed = "9", tries = 100)
  void averagesSumToJobHoursAndSharesToOne(@ForAll long seed) {
    Random random = new Random(seed);
    Model.UsagePattern[] patterns = new Model.UsagePattern[1 + random.nextInt(4)];
    Arrays.setAll(
        patterns,
        p ->
            new Model.UsagePattern(
                "p" + p,
                1 + random.nextInt(500),
                random.ints(1 + random.nextInt(30), 0, 3).asDoubleStream().toArray(),
                IntStream.range(0, 1 + random.nextInt(3))
                    .mapToObj(
                        s ->
                            new Model.Step(
                                "s" + s,
                                Duration.ofMinutes(1 + random.nextInt(200)),
                                random.nextInt(4)))
                    .toList()));
    Duration duration = Duration.ofSeconds(1 + random.nextInt(100_000));
    Calculation c = of(Server.Type.AUTOSCALING, duration, 1, patterns);
    double occurrences =
        Arrays.stream(patterns).mapToDouble(p -> HourlySeries.total(c.occurrences(p))).sum();
    assertThat(HourlySeries.total(c.average()))
        .isCloseTo(occurrences * Model.hours(duration), within(1e-6));
    for (Attribute shares :
        List.of(Attribute.FABRICATION_IMPACT_REPARTITION, Attribute.USAGE_IMPACT_REPARTITION)) {
      double[] sum =
          shares.series(c).values().stream()
              .map(Supplier::get)
              .reduce(new double[0], (a, b) -> HourlySeries.add(a, b, 1, 0));
      double[] weights = c.weightSum(Calculation.Weight.USAGE);
      for (int t = 0; t < sum.length; t++) {
        assertThat(sum[t]).isCloseTo(weights[t] > 0 ? 1 : Double.NaN, within(1e-12));
      }
    }
  }
}
