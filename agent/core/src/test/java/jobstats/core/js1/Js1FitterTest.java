package jobstats.core.js1;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.summary.Activity;
import jobstats.core.summary.Channel;
import jobstats.core.summary.GpuFaults;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.IdleEnd;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.OtherMemory;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;
import jobstats.core.summary.Traffic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Js1FitterTest {
  private static final double GB = 1 << 30;

  /** A healthy job on an 80 GB card that reports SM activity, alone on its node. */
  private static Summary plain(SplittableRandom random) {
    int seconds = random.nextInt(600, 170_000);
    int cpus = List.of(4, 8, 12, 16).get(random.nextInt(4));
    double busy = random.nextDouble(1.5, cpus);
    double limit = List.of(16, 32, 64, 100).get(random.nextInt(4)) * GB;
    double used = 4096 * Math.floor(limit * random.nextDouble(0.1, 0.7) / 4096);
    GpuUsage gpu =
        new GpuUsage(
            OptionalDouble.of(85_520_809_984.0),
            OptionalDouble.of(65_536.0 * random.nextInt(1_200_000)),
            OptionalDouble.of(random.nextDouble(55, 100)));
    NodeUsage node =
        new NodeUsage(
            OptionalDouble.of(limit),
            OptionalDouble.of(used),
            OptionalDouble.of(busy * seconds),
            OptionalDouble.of(cpus),
            Map.of("" + random.nextInt(8), gpu),
            new OtherMemory(used + 0.9 * GB, 0, 0));
    Activity activity =
        new Activity(
            Activity.busiest(Map.of("python", 0.7 * busy, "pt_data_worker", 0.3 * busy)),
            OptionalDouble.of(1.05 * busy),
            Map.of(
                Channel.LUSTRE,
                new Traffic(2.13e7 * seconds, 4.56e9, 31 * seconds),
                Channel.INFINIBAND,
                new Traffic(2.2e7 * seconds, 5.1e9, 0)),
            OptionalDouble.of(1));
    String name = List.of("della-l08g5", "gpu042", "node3107", "cn-g012").get(random.nextInt(4));
    Map<Symptom, Double> symptoms =
        Map.of(Symptom.SM, random.nextDouble(40, 90), Symptom.TENSOR, random.nextDouble(50));
    return new Summary(
        Map.of(name, node),
        seconds,
        0,
        1,
        Seen.ALL,
        new EnumMap<>(symptoms),
        IdleEnd.NONE,
        activity);
  }

  private static Json.Obj json(String text) {
    return (Json.Obj) JsonReader.read(text.replace('\'', '"'), "it");
  }

  private static Json.Obj oneGpu(double load, double cpuSeconds, String more) {
    return json(
        "{'nodes':{'della-l08g5':{'total_memory':34359738368,'used_memory':7482066944,'total_time':%s,'cpus':8,'gpu_total_memory':{'1':85899345920},'gpu_used_memory':{'1':61247805440},'gpu_utilization':{'1':%s}}},'total_time':43201,'gpus':1,%s}"
            .formatted(cpuSeconds, load, more));
  }

  @Test
  void aPlainOneGpuJobFitsAndKeepsAllThatOthersRead() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 300; i++) {
      Json.Obj document = SummaryJson.write(plain(random));

      Js1 comment = Js1Fitter.fitted(document);

      assertThat(comment.toString()).hasSizeLessThanOrEqualTo(250);
      assertThat(SummaryJson.classicKeys(comment.document()))
          .isEqualTo(SummaryJson.classicKeys(document));
      assertThat(comment.document().at("why")).isEqualTo(document.at("why"));
    }
  }

  @Test
  void programsStayWhileThereIsRoomAndTimeAloneGoesWithItsTraffic() {
    Js1 comment =
        Js1Fitter.fitted(
            oneGpu(
                87.6,
                85_917.3,
                "'ran':{'python':1.98},'threads':2,'io':{'nfs':[123000000000,4560000000,78900]},'alone':1"));

    assertThat(comment.toString()).hasSizeLessThanOrEqualTo(250);
    assertThat(comment.document().fields()).containsKey("ran").doesNotContainKeys("io", "alone");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "32.1 | 43190.4 | 'why':{'sm':21,'tensor':7},'ran':{'python':0.99},'threads':1",
        "87.6 | 345000.5 | 'why':{'sm':61,'tensor':7},'ran':{'python':7.9},'threads':63.5",
        "87.6 | 85917.3 |"
            + " 'ran':{'python':1.98},'io':{'lustre':[9870000000000,4560000000,78900]},'alone':1",
        "87.6 | 85917.3 |"
            + " 'ran':{'python':1.98},'io':{'lustre':[987000000,4560000,78900000]},'alone':1",
        "87.6 | 85917.3 |"
            + " 'ran':{'python':1.98},'other_memory':{'della-l08g5':{'resident':21474836480}}",
        "87.6 | 85917.3 |"
            + " 'ran':{'python':1.98},'gpu_faults':{'della-l08g5':{'1':{'xid':[48,79],'ecc':12,'remapped':1}}}",
        "87.6 | 85917.3 |"
            + " 'ran':{'python':1.98},'energy':{'cpu_est':1296000,'gpu':1890072,'gpu_w':{'della-l08g5':{'1':136.07}}}"
      })
  void whatMayExplainAJobIsNeverLeftOut(double load, double cpuSeconds, String more) {
    Json.Obj document = oneGpu(load, cpuSeconds, more);

    assertThat(Js1Fitter.fitted(document).document()).isEqualTo(document);
  }

  @Test
  void aSmallJobWithoutAGpuKeepsItsLockedFile() {
    Json.Obj document =
        json(
            "{'nodes':{'della-r3c1n7':{'total_memory':34359738368,'used_memory':208206848,'total_time':85917.3,'cpus':8}},'total_time':43201,'gpus':0,"
                + "'ran':{'diamond':1.7,'gzip':0.28,'python3':0.13},'threads':2,'other_memory':{'della-r3c1n7':{'resident':1107296256}}}");

    assertThat(Js1Fitter.fitted(document).document().fields()).containsKey("other_memory");
  }

  @Test
  void aJobWithoutAGpuKeepsItsTraffic() {
    Json.Obj document =
        json(
            "{'nodes':{'della-r3c1n7':{'total_memory':34359738368,'used_memory':7482066944,'total_time':85917.3,'cpus':8}},'total_time':43201,'gpus':0,"
                + "'ran':{'gmx_mpi':1.7,'gzip':0.28},'threads':2,'io':{'nfs':[123000000,4560000000,78900],'disk':[0,987000000],'ethernet':[131000000,4610000000]},'alone':0.87}");

    assertThat(Js1Fitter.fitted(document).document()).isEqualTo(document);
  }

  @Test
  void aVeryWideJobDoesWithoutItsDetails() {
    SplittableRandom random = new SplittableRandom(2);
    Map<String, NodeUsage> nodes = new HashMap<>();
    OptionalDouble none = OptionalDouble.empty();
    for (int i = 0; i < 2000; i++) {
      Map<String, Double> details = new HashMap<>();
      IntStream.range(0, 13).forEach(name -> details.put("d" + name, random.nextDouble(1e9)));
      nodes.put(
          "n" + i,
          new NodeUsage(
              none,
              none,
              none,
              none,
              Map.of(
                  "0",
                  new GpuUsage(
                      none,
                      none,
                      OptionalDouble.of(90),
                      OptionalLong.empty(),
                      GpuFaults.NONE,
                      details))));
    }

    Js1 comment = Js1Fitter.fitted(SummaryJson.write(new Summary(nodes, 600, 0, 2000, Seen.ALL)));

    assertThat(comment.fitsColumn()).isTrue();
    assertThat(comment.document().at("nodes").at("n7"))
        .isEqualTo(json("{'gpu_utilization':{'0':90}}"));
  }
}
