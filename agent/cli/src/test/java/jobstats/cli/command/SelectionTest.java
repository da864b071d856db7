package jobstats.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Set;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobScope;
import jobstats.core.job.JobState;
import jobstats.core.posix.Self;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class SelectionTest {
  private static final long NOW = 1_800_000_000;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-u bob -a | []",
        "-a -u bob | [bob]",
        "-u bob,,ann -A x | [bob, ann]",
        "-u -1 | []"
      })
  void theLastOfUsersAndAllCountsInEveryCommand(String words, String users) {
    assertThat(Selection.scope(options(words)).users()).hasToString(users);
    assertThat(Selection.scopeOfUsage(options(words)).users()).hasToString(users);
  }

  @Test
  void aWeekOfOnesOwnLastAttemptsIsUsual() {
    assertThat(query("-c lab"))
        .isEqualTo(
            new JobQuery(
                JobScope.ofUser("" + Self.uid()),
                Set.of(),
                Set.of(),
                Set.of(),
                NOW - 7 * 86_400,
                JobQuery.OPEN,
                false));
  }

  @Test
  void idsAreAnyonesHoweverOld() {
    JobQuery query = query("--jobs 7.batch,8_[1-2,5],9+1");

    assertThat(query.ids()).hasToString("[7, 8_1, 8_2, 8_5, 9+1]");
    assertThat(query.from()).isZero();
    assertThat(query.scope()).isEqualTo(JobScope.ALL);
  }

  @Test
  void runningMeansNowUnlessAnEndIsGiven() {
    assertThat(query("-s r,Failed,OOM -S now-3days").presentStates())
        .containsExactly(JobState.RUNNING);
    assertThat(query("-s r -E now").presentStates()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "-s done, a state must be one of",
    "--jobs seven, is not a job id",
    "--name=, --name is empty"
  })
  void whatCannotBeReadIsWrongUse(String words, String message) {
    assertThatThrownBy(() -> query(words))
        .isInstanceOf(WrongUse.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-c lab | these are your own jobs; -a shows everyone's.",
        "-u bob,ann -r gpu | these are the jobs of bob, ann in partition gpu, as far as Slurm shows"
            + " them to you.",
        "-a -A Physics | these are everyone's jobs in account physics, as far as Slurm shows them"
            + " to you."
      })
  void itSaysWhoseJobs(String words, String sentence) {
    assertThat(Selection.whose(query(words).scope())).isEqualTo(sentence);
  }

  private static JobQuery query(String words) {
    return Selection.query(options(words), Instant.ofEpochSecond(NOW));
  }

  private static Options options(String words) {
    CommandHelp help = new CommandHelp(CommandSpec.create());
    Selection.describe(help);
    return new Options(new CommandLine(help.spec()).parseArgs(words.split(" ", -1)));
  }
}
