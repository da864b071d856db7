package jobstats.node.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import jobstats.core.fault.Failure;

/** What Slurm tells a node gives GPUs' places, or a message. A job's name changes none. */
public final class NodeQueriesFuzz {
  private static final String JOB =
      """
      JobId=7 JobName=NAME
         UserId=u(1000) GroupId=u(1000)
           Nodes=n1 CPU_IDs=0-3 Mem=8000 GRES=gpu:1(IDX:2)
         MinCPUsNode=1
      """;

  private NodeQueriesFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {

    String text = new String(input, UTF_8);
    String named = JOB.replace("NAME", text);
    assertThat(GpuAllocation.parse(named, "n1", () -> text))
        .isEqualTo(new GpuAllocation("7", "1000", Set.of(2)));

    unlessRefused(
        () ->
            assertThat(GpuAllocation.parse(text, "n1", () -> "a").indexes())
                .allMatch(index -> index >= 0));
    unlessRefused(
        () -> assertThat(NodeStatus.parse(text, "n1").usedGpus()).allMatch(index -> index >= 0));
    unlessRefused(() -> assertThat(DeviceList.parse(text).files()).noneMatch(List::isEmpty));
    unlessRefused(
        () ->
            QueuedAttempt.parse(text, "7")
                .ifPresent(job -> assertThat(job.leastGpus()).isNotNegative()));
  }

  private static void unlessRefused(Runnable reading) {
    try {
      reading.run();
    } catch (Failure e) {
      assertThat(e.getMessage()).isNotBlank();
    }
  }
}
