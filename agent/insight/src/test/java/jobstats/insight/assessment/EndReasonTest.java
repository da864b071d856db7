package jobstats.insight.assessment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalLong;
import jobstats.core.job.Ending;
import jobstats.core.job.JobState;
import jobstats.core.job.JobStep;
import jobstats.core.job.SlurmCounts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndReasonTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "7 | exit code 7 or 135, which sacct prints alike: a command reported an error, or got"
            + " signal 7",
        "11 | exit code 139 or 11, which sacct prints alike: a command got signal 11"
      })
  void theLikelierReadingComesFirst(int code, String words) {
    assertThat(words(JobState.FAILED, code, 0)).startsWith(words);
  }

  @Test
  void onlyAStepThatWasStoppedHearsOfKillOnBadExit() {
    assertThat(words(JobState.CANCELLED, 0, 15)).contains("SIGTERM", "-K or KillOnBadExit");
    assertThat(words(JobState.CANCELLED, 0, 9)).contains("lack of memory", "KillOnBadExit");
    assertThat(words(JobState.CANCELLED, 0, 11)).doesNotContain("KillOnBadExit");
    assertThat(words(JobState.TIMEOUT, 0, 15)).endsWith("its own time limit");
  }

  private static String words(JobState state, int code, int signal) {
    Ending ending = new Ending(code, true, signal, OptionalLong.empty(), "", "");
    return EndReason.of(new JobStep("0", "a", 1, 2, 1, state, ending, SlurmCounts.NONE));
  }
}
