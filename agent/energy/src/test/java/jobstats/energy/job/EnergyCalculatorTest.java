package jobstats.energy.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.series.Card;
import jobstats.core.summary.Summary;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.gpu.Inventories;
import jobstats.energy.gpu.Inventory;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EnergyCalculatorTest {
  private static final String EPYC =
      "energy: {cpu_profiles: [{name: AMD EPYC 9654, cores: 96, tdp: 360}]}";
  private static final String THREADED =
      "NodeName=n1 CPUTot=192 Sockets=1 CoresPerSocket=96 ThreadsPerCore=2 Gres=gpu:h100:4";

  @Test
  void guiltsExample() {
    Job job = job("cpu=48");
    EnergyBill bill =
        EnergyBill.of(
            job,
            calculator(EPYC, "").of(job, Optional.empty(), Optional.empty()),
            Optional.of(new Intensity(200, Map.of())));
    assertThat(bill.kwh().orElseThrow()).isCloseTo(0.36, within(1e-9));
    assertThat(bill.grams().orElseThrow()).isCloseTo(72, within(1e-9));
    assertThat(bill.energyText()).isEqualTo("360 Wh (estimated)");
    assertThat(bill.carbonText()).isEqualTo("72 g CO2e at 200 g/kWh");
  }

  @Test
  void aRatingFromABareTypeIsCalledAGuessAlsoOnceItIsStored() {
    EnergyCalculator calculator = calculator("energy:", THREADED);
    for (Job job : List.of(job("gres/gpu:h100=1"), job("gres/gpu=1"))) {
      JobEnergy estimate = calculator.of(job, Optional.empty(), Optional.empty());
      JobEnergy stored = calculator.of(job, Optional.of(estimate), Optional.empty());
      PowerProfile named = new PowerProfile(job, 1);
      named.nameGpus("NVIDIA H100 PCIe");

      assertThat(
              EnergyBill.of(job, stored, Optional.empty())
                  .guessing(calculator.guesses(job, stored))
                  .energyText())
          .isEqualTo("1.4 kWh (estimated, without CPU; h100 is a guess between 350 and 700 W)");
      assertThat(calculator.guesses(job, calculator.measured(named))).isEmpty();
    }
  }

  @Test
  void threadsAreTurnedIntoCores() {
    assertThat(
            calculator(EPYC, THREADED)
                .of(job("cpu=96"), Optional.empty(), Optional.empty())
                .kwh()
                .orElseThrow())
        .isCloseTo(0.36, within(1e-9));
  }

  @Test
  void withNeitherCountersNorProfileNothingIsKnown() {
    Job job = job("cpu=4");
    EnergyBill bill =
        EnergyBill.of(
            job,
            calculator("energy:", "").of(job, Optional.empty(), Optional.empty()),
            Optional.of(new Intensity(200, Map.of())));
    assertThat(List.of(bill.kwh(), bill.grams())).containsOnly(OptionalDouble.empty());
  }

  @Test
  void gpusAreRatedByDeviceThenTypeThenNode() {
    EnergyCalculator calculator = calculator("energy: {pue: 1.5}", THREADED);
    PowerProfile named = new PowerProfile(job("gres/gpu:h100=1"), 1);
    named.nameGpus("NVIDIA H100 PCIe");
    assertThat(calculator.measured(named).part("gpu"))
        .contains(new Part(350 * 7200, Basis.ESTIMATED));
    assertThat(
            calculator.of(job("gres/gpu:a100=2"), Optional.empty(), Optional.empty()).part("gpu"))
        .contains(new Part(2 * 400 * 7200, Basis.ESTIMATED));
    JobEnergy untyped = calculator.of(job("gres/gpu=1"), Optional.empty(), Optional.empty());
    assertThat(EnergyBill.of(named.job(), untyped, Optional.empty()).energyText())
        .isEqualTo("2.1 kWh (estimated, without CPU, with PUE 1.5)");
  }

  @Test
  void fewReadingsAreNotCalledMeasured() {
    assertThat(cpuMeasuredFor(7000)).contains(new Part(100 * 7200, Basis.MEASURED));
    assertThat(cpuMeasuredFor(3600)).contains(new Part(100 * 7200, Basis.ESTIMATED));
    assertThat(cpuMeasuredFor(60)).contains(new Part(180 * 7200, Basis.ESTIMATED));
  }

  @Property(seed = "7", tries = 200)
  void whatIsStoredIsReadBack(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Supplier<Optional<Part>> part =
        () -> Optional.of(new Part(random.nextInt(1 << 30), Basis.of(random.nextBoolean())));
    JobEnergy energy =
        new JobEnergy(
            JobEnergy.parts(
                part.get(),
                part.get().filter(_ -> random.nextBoolean()),
                part.get().filter(_ -> random.nextBoolean())),
            random.nextInt(100, 300) / 100.0,
            Map.of("n1", Map.of("0.3", random.nextInt(70_000) / 100.0)),
            random.ints(random.nextInt(25), 0, 100).boxed().toList());
    Job job =
        new Job(
            "lab",
            7,
            "7",
            Optional.empty(),
            10_000,
            17_200,
            random.nextInt(2) * 600L,
            false,
            false,
            Allocation.parse("cpu=1", 1),
            "n1");
    assertThat(
            EnergyJson.read(
                Js1.of(
                        Json.object()
                            .put("nodes", Json.object())
                            .put(EnergyJson.KEY, EnergyJson.write(energy, job))
                            .build())
                    .document(),
                job,
                1))
        .contains(energy);
  }

  @Test
  void storedNonsenseIsUnknown() {
    for (String value : List.of("7", "null", "{\"cpu\":-1,\"gpu\":\"x\",\"dram\":1e300}")) {
      assertThat(
              EnergyJson.read(
                  (Json.Obj) JsonReader.read("{\"energy\":" + value + "}", "it"), job("cpu=1"), 1))
          .isEmpty();
    }
  }

  @Test
  void princetonsPowerStandsInForAnEstimateOfWholeCardsOnly() {
    EnergyCalculator calculator = calculator("energy:", "");
    Summary theirs =
        SummaryJson.read(
            (Json.Obj)
                JsonReader.read(
                    "{'nodes':{'n1':{'gpu_utilization':{'0':90,'1':90},'Power':{'0':100000.0,'1':300000.0}}}}"
                        .replace('\'', '"'),
                    "it"));
    Function<String, JobEnergy> estimate =
        tres -> calculator.of(job(tres), Optional.empty(), Optional.empty());
    Function<String, JobEnergy> detailed =
        tres -> calculator.withDetails(job(tres), estimate.apply(tres), theirs);
    JobEnergy ours =
        new JobEnergy(Map.of("gpu", new Part(5, Basis.MEASURED)), 1, Map.of(), List.of());

    assertThat(detailed.apply("gres/gpu:a100=2").part("gpu"))
        .contains(new Part(400 * 7200, Basis.MEASURED));
    assertThat(detailed.apply("gres/gpu:a100=4").part("gpu"))
        .contains(new Part(800 * 7200, Basis.ESTIMATED));
    assertThat(detailed.apply("gres/gpu:a100_1g.10gb=2"))
        .isEqualTo(estimate.apply("gres/gpu:a100_1g.10gb=2"));
    assertThat(calculator.withDetails(job("gres/gpu:a100=2"), ours, theirs)).isEqualTo(ours);
  }

  private static Optional<Part> cpuMeasuredFor(int seconds) {
    PowerProfile profile = new PowerProfile(job("cpu=48"), 1);
    profile
        .trace(new Device("n1.example.org", Device.Kind.PACKAGE, "0"), Card.NONE)
        .add(0, seconds * 1000L, 100);
    return calculator(EPYC, "").measured(profile).part("cpu");
  }

  private static EnergyCalculator calculator(String yaml, String nodes) {
    EnergyConfig config =
        EnergyConfig.of(Config.of(Optional.empty(), YamlFile.parse(yaml, "config.yaml")));
    return new EnergyCalculator(
        new Ratings(
            config.cpuProfiles(),
            GpuCatalogue.builtIn(),
            new Inventories(_ -> Inventory.parse(nodes), Duration.ofHours(1))),
        config);
  }

  private static Job job(String tres) {
    return new Job(
        "lab", 7, "7", Optional.empty(), 0, 7200, 0, false, false, Allocation.parse(tres, 1), "n1");
  }
}
