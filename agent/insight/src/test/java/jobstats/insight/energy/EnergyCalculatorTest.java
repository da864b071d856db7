package jobstats.insight.energy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Log;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.insight.carbon.Carbon;
import jobstats.insight.gpu.GpuCatalogue;
import jobstats.insight.gpu.Inventory;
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
        new EnergyBill(
            job,
            calculator(EPYC, "").estimated(job),
            Carbon.fixed(200).over(job.start(), job.end()));
    assertThat(bill.json().at("energy_kwh")).isEqualTo(new Json.Num("0.36"));
    assertThat(bill.json().at("emissions_g")).isEqualTo(new Json.Num("72"));
    assertThat(bill.energyText()).isEqualTo("360 Wh (estimated)");
    assertThat(bill.carbonText()).isEqualTo("72 g CO2e at 200 g/kWh");
  }

  @Test
  void threadsAreTurnedIntoCores() {
    assertThat(calculator(EPYC, THREADED).estimated(job("cpu=96")).kwh().orElseThrow())
        .isCloseTo(0.36, within(1e-9));
  }

  @Test
  void withNeitherCountersNorProfileNothingIsKnown() {
    Job job = job("cpu=4");
    EnergyBill bill =
        new EnergyBill(job, calculator("energy:", "").estimated(job), Carbon.fixed(200).over(0, 1));
    assertThat(List.of(bill.json().at("energy_kwh"), bill.json().at("emissions_g")))
        .containsOnly(Json.Word.NULL);
  }

  @Test
  void gpusAreRatedByDeviceThenTypeThenNode() {
    EnergyCalculator calculator = calculator("energy: {pue: 1.5}", THREADED);
    PowerProfile named = new PowerProfile(job("gres/gpu:h100=1"), 1);
    named.nameGpus("NVIDIA H100 PCIe");
    assertThat(calculator.measured(named).gpu()).contains(new Part(350 * 7200, false));
    assertThat(calculator.estimated(job("gres/gpu:a100=2")).gpu())
        .contains(new Part(2 * 400 * 7200, false));
    JobEnergy untyped = calculator.estimated(job("gres/gpu=1"));
    assertThat(new EnergyBill(named.job(), untyped, Optional.empty()).energyText())
        .isEqualTo("2.1 kWh (estimated, without CPU, with PUE 1.5)");
  }

  @Test
  void fewReadingsAreNotCalledMeasured() {
    assertThat(cpuMeasuredFor(7000)).contains(new Part(100 * 7200, true));
    assertThat(cpuMeasuredFor(3600)).contains(new Part(100 * 7200, false));
    assertThat(cpuMeasuredFor(60)).contains(new Part(180 * 7200, false));
  }

  @Property(seed = "7", tries = 200)
  void whatIsStoredIsReadBack(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Supplier<Optional<Part>> part =
        () -> Optional.of(new Part(random.nextInt(1 << 30), random.nextBoolean()));
    JobEnergy energy =
        new JobEnergy(
            part.get(),
            part.get().filter(Part::measured),
            part.get().filter(Part::measured),
            random.nextInt(100, 300) / 100.0,
            Map.of("n1", Map.of("0.3", random.nextInt(70_000) / 100.0)));
    assertThat(
            EnergyJson.read(
                Js1.of(
                        Json.object()
                            .put("nodes", Json.object())
                            .put(EnergyJson.KEY, EnergyJson.write(energy))
                            .build())
                    .document()))
        .contains(energy);
  }

  @Test
  void storedNonsenseIsUnknown() {
    for (String value : List.of("7", "null", "{\"cpu\":-1,\"gpu\":\"x\",\"dram\":1e300}")) {
      assertThat(EnergyJson.read((Json.Obj) JsonReader.read("{\"energy\":" + value + "}", "it")))
          .isEmpty();
    }
  }

  private static Optional<Part> cpuMeasuredFor(int seconds) {
    PowerProfile profile = new PowerProfile(job("cpu=48"), 1);
    profile
        .trace(new Device("n1.example.org", Device.Kind.PACKAGE, "0"), "")
        .add(0, seconds * 1000L, 100);
    return calculator(EPYC, "").measured(profile).cpu();
  }

  private static EnergyCalculator calculator(String yaml, String nodes) {
    EnergyConfig config =
        EnergyConfig.of(Config.of(Optional.empty(), YamlFile.parse(yaml, "config.yaml")));
    return new EnergyCalculator(
        new Ratings(
            config.cpuProfiles(),
            GpuCatalogue.builtIn(),
            new Hardware(_ -> Inventory.parse(nodes), Log.SILENT)),
        config.pue());
  }

  private static Job job(String tres) {
    return new Job(
        "lab", 7, "7", Optional.empty(), 0, 7200, false, false, Allocation.parse(tres, 1), "n1");
  }
}
