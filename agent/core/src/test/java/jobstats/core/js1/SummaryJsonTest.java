package jobstats.core.js1;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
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
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class SummaryJsonTest {
  private static final OptionalDouble UNKNOWN = OptionalDouble.empty();

  private static OptionalDouble known(double value) {
    return OptionalDouble.of(value);
  }

  private static Json.Obj json(String text) {
    return (Json.Obj) JsonReader.read(text.replace('\'', '"'), "it");
  }

  @Test
  void writesWholeNumbersPlainlyAndLeavesOutWhatIsUnknown() {
    NodeUsage node =
        new NodeUsage(
            known(2e12),
            known(1e9),
            known(59.96),
            known(4),
            Map.of("0.3", new GpuUsage(UNKNOWN, UNKNOWN, known(98.64))));
    assertThat(
            JsonWriter.compact(
                    SummaryJson.write(
                        new Summary(
                            Map.of("n1", node),
                            90,
                            0,
                            1,
                            new Seen(
                                true, OptionalDouble.empty(), OptionalDouble.empty(), Map.of()))))
                .replace('"', '\''))
        .isEqualTo(
            "{'nodes':{'n1':{'total_memory':2000000000000,'used_memory':1000000000,'total_time':60,'cpus':4,'gpu_utilization':{'0.3':98.6}}},'total_time':90,'gpus':1,'incomplete':true}");
  }

  @Test
  void countsTheGpusOfAnOldSummaryThatOnlySaysTrue() {
    Summary summary =
        SummaryJson.read(
            json(
                "{'gpus':true,'total_time':70,'nodes':{'g1.example.org':{'gpu_total_memory':{'0':80,'2':80},'gpu_used_memory':{'0':81}}}}"));
    Map<String, GpuUsage> gpus =
        Map.of(
            "0",
            new GpuUsage(known(80), known(81), UNKNOWN),
            "2",
            new GpuUsage(known(80), UNKNOWN, UNKNOWN));
    assertThat(summary)
        .isEqualTo(
            new Summary(
                Map.of("g1.example.org", new NodeUsage(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, gpus)),
                70,
                0,
                2,
                Seen.ALL));
  }

  @Test
  void readsNonsenseAsUnknown() {
    Summary summary =
        SummaryJson.read(
            json(
                "{'gpus':false,'nodes':{'a':{'total_memory':-1,'used_memory':NaN,'total_time':null,'cpus':0},'b':{'total_memory':9223372036854771712,'cpus':'4'},'c':[]}}"));
    assertThat(summary.gpus()).isZero();
    assertThat(summary.nodes().values())
        .hasSize(3)
        .containsOnly(new NodeUsage(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, Map.of()));
  }

  @Test
  void theClassicKeysAreThree() {
    assertThat(
            SummaryJson.classicKeys(json("{'nodes':{},'incomplete':true,'total_time':1,'gpus':0}")))
        .isEqualTo(json("{'nodes':{},'total_time':1,'gpus':0}"));
  }

  @Property(seed = "3")
  void readsBackWhatItWrote(
      @ForAll @LongRange(min = 1, max = 1L << 52) long bytes,
      @ForAll @LongRange(max = 1L << 40) long tenths,
      @ForAll boolean incomplete) {
    OptionalDouble size = known((double) bytes);
    NodeUsage node =
        new NodeUsage(
            size,
            size,
            known(tenths / 10.0),
            known(2),
            Map.of("1", new GpuUsage(size, size, known((tenths % 1001) / 10.0))));
    Summary summary =
        new Summary(
            Map.of("n1", node),
            tenths,
            0,
            1,
            new Seen(incomplete, OptionalDouble.empty(), OptionalDouble.empty(), Map.of()));
    assertThat(SummaryJson.read(Js1.of(SummaryJson.write(summary)).document())).isEqualTo(summary);
  }

  private static final String NEW_KEYS =
      "{'nodes':{'g1':{'gpu_utilization':{'0':20,'1':99},'SM':{'0':0.034,'1':0.9},'mine':{'1':7}}},'total_time':900,'gpus':2,'why':{'sm':47},"
          + "'other_memory':{'g1':{'resident':900,'swap':5}},'gpu_stopped':{'g1':{'0':180}},'gpu_faults':{'g1':{'0':{'xid':[48,79],'ecc':2}}},'ran':{'python':1.98,'a"
          + " b':0.1},'threads':2.5,'io':{'nfs':[5,6,7],'ethernet':[8,9]},'alone':0.5}";

  @Test
  void keepsWhatRanAndWhatWentWrong() {
    Summary summary = SummaryJson.read(json(NEW_KEYS));

    assertThat(summary.activity())
        .isEqualTo(
            new Activity(
                Map.of("python", 1.98, "a b", 0.1),
                known(2.5),
                Map.of(Channel.NFS, new Traffic(5, 6, 7), Channel.ETHERNET, new Traffic(8, 9, 0)),
                known(0.5)));
    assertThat(summary.nodes().get("g1").otherMemory()).isEqualTo(new OtherMemory(900, 0, 5));
    assertThat(summary.nodes().get("g1").gpus().get("0"))
        .isEqualTo(
            new GpuUsage(
                UNKNOWN,
                UNKNOWN,
                known(20),
                OptionalLong.of(180),
                new GpuFaults(List.of(48, 79), 2, 0),
                Map.of("SM", 0.034)));
    assertThat(JsonWriter.compact(SummaryJson.write(summary)).replace('"', '\''))
        .isEqualTo(NEW_KEYS);
  }

  @Test
  void nonsenseUnderTheNewKeysIsUnknown() {
    String plain = "{'nodes':{'g1':{'gpu_utilization':{'0':20}%s}},'total_time':900,'gpus':1%s}";

    assertThat(
            SummaryJson.read(
                json(
                    plain.formatted(
                        ",'SM':{'0':'x','5':1},'Temp':40",
                        ",'other_memory':{'g1':[1]},'gpu_stopped':{'g1':{'0':901}},'gpu_faults':{'g1':{'0':{'xid':['a',-1]}}},'ran':{'a':null},'threads':-1,'io':{'nfs':[1,'x'],'tape':[1,2]},'alone':2"))))
        .isEqualTo(SummaryJson.read(json(plain.formatted("", ""))));
  }

  @Test
  void princetonsDetailsGiveTheActivityThatOurKeysLack() {
    String stored =
        "{'nodes':{'g1':{'gpu_utilization':{'0':99,'1':99},'SM':{'0':0.1,'1':0.3},'TC':{'0':0.0,'1':0.05}}}%s}";

    assertThat(SummaryJson.read(json(stored.formatted(""))).symptoms())
        .isEqualTo(Map.of(Symptom.SM, 20.0, Symptom.TENSOR, 2.5));
    assertThat(SummaryJson.read(json(stored.formatted(",'why':{'sm':23}"))).symptoms())
        .containsEntry(Symptom.SM, 23.0);
  }

  @Property(seed = "4", tries = 200)
  void aProgramMayHaveAnyName(@ForAll String name) {
    Activity activity = new Activity(Map.of(name, 1.5), UNKNOWN, Map.of(), UNKNOWN);
    Summary summary = new Summary(Map.of(), 60, 0, 0, Seen.ALL, Map.of(), IdleEnd.NONE, activity);

    assertThat(SummaryJson.read(Js1.of(SummaryJson.write(summary)).document())).isEqualTo(summary);
  }
}
