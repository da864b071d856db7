package jobstats.core.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SacctPendingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"7|1", "7_3|1", "7+1|1", "7_[5]|1", "7_[0-99%10]|100", "7_[1,4-8:2%2]|4"})
  void aLabelSaysHowManyTasksWait(String label, long tasks) {
    assertThat(SacctPending.tasks(label)).isEqualTo(tasks);
  }
}
