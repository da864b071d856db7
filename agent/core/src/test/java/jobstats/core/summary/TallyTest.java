package jobstats.core.summary;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.JsonWriter;
import jobstats.core.series.Card;
import jobstats.core.series.Place;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Track;
import org.junit.jupiter.api.Test;

class TallyTest {
  private static Tally tally(String tres, String nodes, boolean resized) {
    Job job =
        new Job(
            "lab",
            7,
            "7",
            Optional.empty(),
            1000,
            1300,
            0,
            false,
            resized,
            Allocation.parse(tres, 1),
            nodes);
    return new Tally(
        job,
        Duration.ofSeconds(30),
        Config.of(Optional.empty(), YamlFile.parse("", "c")).prometheus().exporters());
  }

  /** Adds samples 30 s apart, the last of them {@code early} seconds before the job's end. */
  private static void add(
      Tally tally, String node, Quantity quantity, int early, double... values) {
    Samples.Builder samples = new Samples.Builder(values.length);
    for (int i = 0; i < values.length; i++) {
      samples.add((1300 - early - 30L * (values.length - 1 - i)) * 1000, values[i]);
    }
    tally.add(
        new Track(
            tally.result().job(),
            quantity.ofGpu() ? "nvidia" : "cgroup",
            new Place(node, quantity.ofGpu() ? "0" : ""),
            Card.NONE,
            quantity,
            samples.take(),
            tally.result().job().resized()));
  }

  private static Measurement.Measured measured(Tally tally) {
    return (Measurement.Measured) tally.result();
  }

  private static String json(Tally tally) {
    return JsonWriter.compact(SummaryJson.write(measured(tally).summary()).at("nodes"))
        .replace('"', '\'');
  }

  @Test
  void takesPeaksAndMeansOverAllSlicesAndFillsInFromTheAllocation() {
    Tally tally = tally("cpu=4,mem=1M,gres/gpu=1", "n1", false);
    add(tally, "n1.example.org", Quantity.MEMORY_USED, 0, 5, 900, 7);
    add(tally, "n1.example.org", Quantity.CPU_SECONDS, 0, 10, 20.5);
    add(tally, "n1", Quantity.GPU_LOAD, 90, 100);
    add(tally, "n1", Quantity.GPU_LOAD, 0, 0, 0, 10);
    assertThat(json(tally))
        .isEqualTo(
            "{'n1.example.org':{'total_memory':1048576,'used_memory':900,'total_time':20.5,'cpus':4,'gpu_utilization':{'0':27.5}}}");
  }

  @Test
  void aResizedJobDoesNotInheritCpuTime() {
    Tally tally = tally("cpu=1", "n1", true);
    add(tally, "n1", Quantity.CPU_SECONDS, 0, 500, 530);
    assertThat(json(tally)).isEqualTo("{'n1':{'total_time':30,'cpus':1}}");
  }

  @Test
  void leavesOutHalfAPairAndANodeThatTheJobDidNotHave() {
    Tally tally = tally("cpu=8,mem=2M,node=2", "n[1-2]", false);
    for (String node : List.of("n1", "n2", "n9")) {
      add(tally, node, Quantity.MEMORY_USED, 0, 5);
      add(tally, node, Quantity.CPU_SECONDS, 0, 10);
    }
    assertThat(json(tally))
        .isEqualTo(
            "{'n1':{'total_memory':1048576,'used_memory':5},'n2':{'total_memory':1048576,'used_memory':5}}");
  }

  @Test
  void isCompleteWithinThreePeriodsOfTheEndAndSettledWithinOne() {
    Map.of(
            30,
            List.of(true, true),
            31,
            List.of(true, false),
            90,
            List.of(true, false),
            91,
            List.of(false, false))
        .forEach(
            (early, expected) -> {
              Tally tally = tally("cpu=1", "n1", false);
              add(tally, "n1", Quantity.CPU_SECONDS, early, 1, 2, 3, 4, 5, 6, 7);
              assertThat(
                      List.of(
                          !measured(tally).summary().seen().incomplete(),
                          measured(tally)
                              .settled(Instant.ofEpochSecond(1301), Duration.ofMinutes(2))))
                  .as("%d s early", early)
                  .isEqualTo(expected);
            });
  }

  @Test
  void aGpuWithoutSamplesMakesItIncomplete() {
    Tally tally = tally("cpu=1,gres/gpu=1", "n1", false);
    assertThat(tally.result()).isInstanceOf(Measurement.NoData.class);
    add(tally, "n1", Quantity.CPU_SECONDS, 0, 10);
    assertThat(measured(tally).summary().seen().incomplete()).isTrue();
    assertThat(measured(tally).extent())
        .startsWith("1 of 1 nodes and 0 of 1 GPUs have samples near its end");
  }
}
