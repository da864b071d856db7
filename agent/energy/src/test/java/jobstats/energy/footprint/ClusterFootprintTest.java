package jobstats.energy.footprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Log;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.energy.carbon.Carbon;
import jobstats.energy.gpu.GpuCatalogue;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ClusterFootprintTest {
  private static final Fleet FLEET = new Fleet(Server.DEFAULT, Map.of("g1", 4, "g2", 8));
  private static final Optional<Carbon> GRID =
      Carbon.of(
          YamlFile.parse("intensity: 200", "config.yaml"), Log.SILENT, InstantSource.system());

  private static ClusterFootprint footprint(long start, long end, Optional<Carbon> grid) {
    ClusterFootprint footprint = new ClusterFootprint(FLEET, start, end, grid);
    long[] bounds = footprint.hourBounds();
    for (int hour = 0; hour + 1 < bounds.length; hour++) {
      double part = (double) (bounds[hour + 1] - bounds[hour]) / 3600;
      footprint.addNodes(hour, 2 * part, 12 * part, 12 * part);
    }
    return footprint;
  }

  private static Job job(long start, long end, String node, int gpus) {
    return new Job(
        "lab",
        1,
        "1",
        Optional.empty(),
        start,
        end,
        0,
        false,
        false,
        Allocation.parse("cpu=1,gres/gpu=" + gpus, 1),
        node);
  }

  @Test
  void countsThePartOfAJobThatIsInTheSpan() {
    ClusterFootprint history = footprint(3600, 4 * 3600, GRID);
    history.add("a", job(0, 2 * 3600, "g1", 2), OptionalDouble.of(3));
    history.add("a", job(9000, 12_600, "g1", 1), OptionalDouble.empty());
    history.add("cpu", job(3600, 7200, "g1", 0), OptionalDouble.of(1));
    Group a = history.groups().getFirst();
    assertThat(history.groups()).hasSize(1);
    assertThat(a.hourly(Group.Measure.STARTS)).containsExactly(0, 1, 0);
    assertThat(a.hourly(Group.Measure.CONCURRENCY)).containsExactly(1, 0.5, 0.5);
    assertThat(a.hourly(Group.Measure.CARD_HOURS)).containsExactly(2, 0.5, 0.5);
    assertThat(a.hourly(Group.Measure.USAGE_KG))
        .containsExactly(new double[] {0.3, 0.048, 0.048}, within(1e-12));
    assertThat(a.total(Group.Measure.FABRICATION_KG)).isCloseTo(3 * 0.01473, within(2e-5));
    assertThat(history.idle().hourly(Group.Measure.ENERGY_KWH))
        .containsExactly(new double[] {0.6, 0.69, 0.69}, within(1e-12));
    assertThat(history.jobsWithoutEnergy()).isOne();
  }

  @Test
  void usageWithoutAnIntensityIsUnknownAndNotZero() {
    assertThat(footprint(0, 3600, Optional.empty()).total().total(Group.Measure.USAGE_KG)).isNaN();
  }

  @Test
  void aMigSliceBearsItsPartOfACard() {
    assertThat(Fleet.cards(Allocation.parse("gres/gpu=2,gres/gpu:3g.40gb=1", 1)))
        .isCloseTo(1 + 3.0 / 7, within(1e-12));
  }

  @Property(seed = "9", tries = 100)
  void groupsAndIdleCapacityAddUpToTheFleetAndSurviveAsAModel(@ForAll long seed) {
    Random random = new Random(seed);
    long start = 50_000L + random.nextInt(7200);
    long end = start + 20_000 + random.nextInt(200_000);
    ClusterFootprint history = footprint(start, end, GRID);
    for (int gpu = 0; gpu < 12; gpu++) {
      for (long time = random.nextInt(60_000); time < end + 9000; time += random.nextInt(9000)) {
        long until = time + 1 + random.nextInt(40_000);
        history.add(
            "\"group\": " + random.nextInt(4),
            job(time, until, gpu < 4 ? "g1" : "g2", 1),
            OptionalDouble.of(random.nextDouble()));
        time = until;
      }
    }
    for (Group.Measure measure : Group.Measure.values()) {
      double parts =
          history.groups().stream().mapToDouble(group -> group.total(measure)).sum()
              + history.idle().total(measure);
      assertThat(parts).isCloseTo(history.total().total(measure), within(1e-7));
    }
    double hours = (double) (end - start) / 3600;
    assertThat(history.total().total(Group.Measure.CARD_HOURS)).isCloseTo(12 * hours, within(1e-7));
    assertThat(history.total().total(Group.Measure.FABRICATION_KG))
        .isCloseTo((3100 + 3700) * hours / (6 * 8766), within(1e-7));

    Calculation model =
        new Calculation(
            ModelFile.parse(SavedModel.of(history), "saved.yaml", GpuCatalogue::builtIn));
    for (Group group : history.groups()) {
      assertThat(model.jobHoursByPattern().get(group.name()) * model.model().job().gpus())
          .isCloseTo(group.total(Group.Measure.CARD_HOURS), within(1e-5));
    }
  }
}
