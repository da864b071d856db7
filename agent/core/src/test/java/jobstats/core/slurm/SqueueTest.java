package jobstats.core.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SqueueTest {
  @Test
  void aStoppedJobRunsAndASuspendedOneDoesNot() {
    String output =
        """
        CLUSTER: lab
        7|STOPPED|1800000000|1000|0:04|1|(null)<m>
        8|SUSPENDED|1800000000|0|1-00:00:00|0|a<m>
        9|COMPLETING|N/A|0|0:00|1|(null)<m>
        """;

    assertThat(Squeue.entries(output, "<m>").values())
        .containsExactlyInAnyOrder(
            new Squeue.Entry(7, true, 1_800_000_000, 1000, 4, true, ""),
            new Squeue.Entry(8, false, 1_800_000_000, 0, 86_400, false, "a"));
  }

  @Test
  void anyCommentComesBackAsItIs() {
    String[] pieces = {"\n", "\r", " ", "|", "a", "<", "8|RUNNING|1|0|0:01|0|"};
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 2000; i++) {
      String comment =
          random.ints(5, 0, pieces.length).mapToObj(at -> pieces[at]).collect(Collectors.joining());

      assertThat(Squeue.entries("7|RUNNING|1|0|0:01|1|" + comment + "<m>\n", "<m>").values())
          .containsExactly(new Squeue.Entry(7, true, 1, 0, 1, true, comment));
    }
  }
}
