package jobstats.web.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Set;
import java.util.stream.IntStream;
import jobstats.core.job.JobId;
import jobstats.core.job.TaskLabel;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class SqlPartsTest {
  @Property(seed = "31", tries = 100)
  void aMaskNamesJustItsTasks(
      @ForAll @Size(min = 1, max = 40) Set<@IntRange(max = 90) Integer> tasks) {
    BigInteger mask = tasks.stream().reduce(BigInteger.ZERO, BigInteger::setBit, BigInteger::or);
    TaskLabel label = new TaskLabel("7_[" + SqlParts.tasks("0x" + mask.toString(16)) + "]");

    assertThat(IntStream.rangeClosed(0, 99).filter(task -> label.includes(new JobId("7_" + task))))
        .containsExactlyInAnyOrderElementsOf(tasks);
  }
}
