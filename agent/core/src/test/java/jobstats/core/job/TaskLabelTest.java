package jobstats.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskLabelTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"7|1", "7_3|1", "7+1|1", "7_[5]|1", "7_[0-99%10]|100", "7_[1,4-8:2%2]|4"})
  void aLabelSaysHowManyTasksWait(String label, long tasks) {
    assertThat(new TaskLabel(label).count()).isEqualTo(tasks);
  }

  @Test
  void aLabelHasItsOwnTasksAndNoOthers() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      Set<Integer> tasks = new HashSet<>();
      StringJoiner text = new StringJoiner(",", "7_[", "%3]");
      for (int first = random.nextInt(9); first < 60; first += 21) {
        int last = first + random.nextInt(20);
        int step = 1 + random.nextInt(3);
        IntStream.iterate(first, task -> task <= last, task -> task + step).forEach(tasks::add);
        text.add(first + (last == first ? "" : "-" + last + (step == 1 ? "" : ":" + step)));
      }
      TaskLabel label = new TaskLabel(text.toString());
      assertThat(IntStream.range(0, 90).filter(task -> label.includes(new JobId("7_" + task))))
          .containsExactlyInAnyOrderElementsOf(tasks);
      assertThat(label.count()).isEqualTo(tasks.size());
      assertThat(label.throttle()).contains(3L);
      assertThat(label.includes(new JobId("77_" + tasks.iterator().next()))).isFalse();
    }
  }
}
