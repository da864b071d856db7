package jobstats.insight.assessment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import org.junit.jupiter.api.Test;

class SummariesTest {
  private static final String FIRST =
      "{'nodes':{'n1':{'total_time':100,'cpus':8,'gpu_utilization':{'0':40},'SM':{'0':0.2},'FP16"
          + " Max':{'0':0.9}}},'total_time':300,'gpus':1,"
          + "'other_memory':{'n1':{'swap':5}},'gpu_faults':{'n1':{'0':{'xid':[63]}}},'ran':{'a':2},'io':{'nfs':[1,2]},'alone':1}";

  private static Summary read(String json) {
    return SummaryJson.read((Json.Obj) JsonReader.read(json.replace('\'', '"'), "it"));
  }

  private static Job job(long seconds, long suspended) {
    return new Job(
        "lab",
        7,
        "7",
        Optional.empty(),
        1000,
        1000 + seconds,
        suspended,
        false,
        false,
        Allocation.parse("cpu=2,gres/gpu=1", 1),
        "n1");
  }

  @Test
  void aCorrectionLosesNoFinding() {
    Summary stored = read(FIRST);

    Summary corrected = Summaries.corrected(job(300, 100), stored);

    NodeUsage node = corrected.nodes().get("n1");
    assertThat(node.cpus()).hasValue(2);
    assertThat(node.otherMemory().swap()).isEqualTo(5);
    assertThat(node.gpus().get("0"))
        .usingRecursiveComparison()
        .ignoringFields("utilization")
        .isEqualTo(stored.nodes().get("n1").gpus().get("0"));
    assertThat(corrected.activity()).isEqualTo(stored.activity());
  }

  @Test
  void theRowsOfAResizedJobAreJoined() {
    Summary second =
        read(
            "{'nodes':{'n1':{'gpu_utilization':{'0':80},'SM':{'0':0.6},'FP16"
                + " Max':{'0':0.1}}},'total_time':100,'gpus':1,"
                + "'gpu_faults':{'n1':{'0':{'xid':[48],'ecc':1}}},'ran':{'b':4},'io':{'nfs':[10,20,30]},'alone':0.2}");

    Json joined = SummaryJson.write(Summaries.joined(job(400, 0), List.of(read(FIRST), second)));

    assertThat(JsonWriter.compact(joined).replace('"', '\''))
        .contains(
            "'SM':{'0':0.3},'FP16 Max':{'0':0.9}",
            "'why':{'sm':30}",
            "{'swap':5}",
            "{'xid':[48,63],'ecc':1}",
            "'ran':{'a':1.5,'b':1},'io':{'nfs':[11,22,30]},'alone':0.8");
  }
}
