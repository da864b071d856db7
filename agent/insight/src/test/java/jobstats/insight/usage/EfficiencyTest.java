package jobstats.insight.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.job.JobDetails;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.SacctRow;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Summary;
import org.junit.jupiter.api.Test;

class EfficiencyTest {
  @Test
  void wasteIsTheUnusedPartOfTheAllocation() {
    GpuUsage gpu =
        new GpuUsage(OptionalDouble.empty(), OptionalDouble.empty(), OptionalDouble.of(25));
    NodeUsage node =
        new NodeUsage(
            OptionalDouble.empty(),
            OptionalDouble.empty(),
            OptionalDouble.of(7200),
            OptionalDouble.of(4),
            Map.of("0", gpu));
    Efficiency efficiency =
        Efficiency.of(details(""), Optional.of(new Summary(Map.of("n1", node), 7200, 1, false)));

    assertThat(efficiency.wastedCoreHours()).hasValue(6);
    assertThat(efficiency.wastedGpuHours()).hasValue(1.5);
    assertThat(efficiency.memory()).isEmpty();
  }

  @Test
  void withoutASummarySlurmsTimeCountsAndItsZeroIsUnknown() {
    assertThat(Efficiency.of(details("04:00:00"), Optional.empty()).wastedCoreHours()).hasValue(4);
    assertThat(Efficiency.of(details("1-00:00:00"), Optional.empty()).wastedCoreHours())
        .hasValue(0);
    assertThat(Efficiency.of(details("00:00:00"), Optional.empty()).wastedCoreHours()).isEmpty();
    assertThat(Efficiency.of(details("04:00:00"), Optional.empty()).wastedGpuHours()).isEmpty();
  }

  private static JobDetails details(String cpuTime) {
    return new SacctRow(
            Map.of(
                Field.START,
                "1",
                Field.END,
                "7201",
                Field.TRES,
                "cpu=4,gres/gpu=1",
                Field.CPU_TIME,
                cpuTime))
        .details(Instant.EPOCH, false);
  }
}
