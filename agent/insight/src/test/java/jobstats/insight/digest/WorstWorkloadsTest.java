package jobstats.insight.digest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.Optional;
import java.util.stream.IntStream;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.job.JobId;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.Membership;
import jobstats.insight.usage.QueueWait;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageFact;
import org.junit.jupiter.api.Test;

class WorstWorkloadsTest {
  private final WorstWorkloads workloads =
      new WorstWorkloads(UsageConfig.of(Config.of(Optional.empty(), YamlFile.parse("", "config"))));

  @Test
  void manySmallTasksOutweighOneLargeJob() {
    IntStream.range(0, 50).forEach(i -> add("" + i, "ALIGN (Nextflow process)", i == 7 ? 12 : 10));
    add("60", "train", 300);
    add("61", "", 200);
    add("62", "", 150);
    add("63_1", "", 90);
    add("63_2", "", 91);

    assertThat(workloads.worst(4))
        .extracting(
            one -> one.worst().label(), WorstWorkloads.Entry::jobs, WorstWorkloads.Entry::coreHours)
        .containsExactly(
            tuple("7", 50L, 502.0),
            tuple("60", 1L, 300.0),
            tuple("61", 1L, 200.0),
            tuple("63_2", 2L, 181.0));
  }

  @Test
  void theWorstOutlastsThousandsOfNames() {
    add("1", "sweep", 5);
    IntStream.range(2, 9000).forEach(i -> add("" + i, "run" + i, 1));
    add("9000", "sweep", 5);

    assertThat(workloads.worst(1).getFirst().coreHours()).isEqualTo(10);
  }

  private void add(String label, String workload, double wasted) {
    workloads.add(
        new UsageFact(
            Long.parseLong(JobId.leaderOf(label)),
            0,
            label,
            "name",
            workload,
            1,
            new Membership("lab", "bob", "physics", "p", "q", ""),
            0,
            1,
            Waste.LOW_CPU,
            Totals.ofPeriod(summand -> summand == Summand.WASTED_CORE_HOURS ? wasted : 0),
            QueueWait.UNKNOWN));
  }
}
