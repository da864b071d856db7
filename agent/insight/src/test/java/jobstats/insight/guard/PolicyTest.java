package jobstats.insight.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.slurm.Squeue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  private static final GuardConfig USUAL = guard("{name: a, warn_after: 1h, cancel_after: 2h}");

  @ParameterizedTest
  @CsvSource({"1000, false", "“user1”, false", "„user1“, false", "1001, true"})
  void aUserIsSparedByIdOrInAnEditorsQuotes(String user, boolean covered) {
    GuardConfig guard = guard("{name: a, warn_after: 1h, except_users: [" + user + "]}");

    assertThat(guard.policyOf(job("7", 1, "")).isPresent()).isEqualTo(covered);
  }

  @Test
  void theFirstThatMatchesCounts() {
    GuardConfig guard =
        guard(
            "{name: a, warn_after: 1h, partitions: [cpu]}, {name: b, warn_after: 1h, except_users:"
                + " 'other, USER1'}, {name: c, warn_after: 1h, accounts: Physics, qos: [normal]},"
                + " {name: d, warn_after: 1h}");

    assertThat(guard.policyOf(job("7", 1, "")).map(Policy::name)).contains("c");
    assertThat(guard.policyOf(job("7", 0, ""))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "4h, 1, salloc -G 1, false",
    "4h, 2, salloc -G 2, true",
    "3h, 1, salloc -G 1, true",
    "4h, 1, srun -G 1 --pty bash, false",
    "4h, 1, srun -G 1 train, true",
    "4h, 1, sbatch --wrap srun --pty bash, true",
    "4h, 1, sbatch -J interactive a, true"
  })
  void sparesShortInteractiveJobs(String time, int gpus, String line, boolean covered) {
    GuardConfig guard =
        guard(
            "{name: a, warn_after: 1h, spare_interactive: {max_time: " + time + ", max_gpus: 1}}");

    Attempt job = job("7", gpus, line);

    assertThat(isCovered(guard, job, JobRequest.of(job, OptionalInt.of(gpus), "")))
        .isEqualTo(covered);
  }

  @ParameterizedTest
  @CsvSource({
    "interactive, sbatch a, true, true",
    "sys/dashboard/sys/jupyter, sbatch, true, true",
    "train, salloc a, true, true",
    "train, '', true, true",
    "train, salloc, false, false",
    "train, '', false, false"
  })
  void theControllerSaysWhatIsABatchJob(String name, String line, boolean batch, boolean covered) {
    GuardConfig guard =
        guard("{name: a, warn_after: 1h, spare_interactive: {max_time: 8h, max_gpus: 1}}");
    // It holds four GPUs, and max_gpus is about the one that it asked for.
    Attempt job = MadeGpus.attempt("7", 1000, 2000, 0, 4, line, "user1", name);
    Squeue.Entry entry = new Squeue.Entry(7, true, 1000, 1000, 1000, batch, "");

    assertThat(isCovered(guard, job, JobRequest.of(job, OptionalInt.of(1), entry)))
        .isEqualTo(covered);
  }

  @Test
  void readsPairsOfTimes() {
    assertThat(PolicyTimes.parse("30m/1h, 1h/2.5h,30m/60m", Duration.ofSeconds(30)))
        .containsExactly(new PolicyTimes(1800, 3600), new PolicyTimes(3600, 9000));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1h | with their units",
        "30/60 | with their units",
        "1h/2h, | with their units",
        "1h/x/2h | with their units",
        "30s/1h | sooner than after 60s",
        "1h/1h | must be longer"
      })
  void aWrongPairIsNamed(String pairs, String words) {
    assertThatThrownBy(() -> PolicyTimes.parse(pairs, Duration.ofSeconds(30)))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(words);
  }

  @Test
  void anyTextGivesPairsInOrderOrAFailure() {
    String[] pieces = {"1h", "2h", "90", "m", "/", "/", ",", " ", "-", "1e9", "."};
    SplittableRandom random = new SplittableRandom(2);
    for (int i = 0; i < 5000; i++) {
      String text =
          random
              .ints(random.nextInt(6), 0, pieces.length)
              .mapToObj(at -> pieces[at])
              .collect(Collectors.joining());
      try {
        assertThat(PolicyTimes.parse(text, Duration.ofSeconds(30)))
            .isNotEmpty()
            .allMatch(times -> times.warnAfter() >= 60 && times.notice() > 0);
      } catch (Failure e) {
        assertThat(e).hasMessageStartingWith("--try cannot take");
      }
    }
  }

  private static boolean isCovered(GuardConfig guard, Attempt job, JobRequest request) {
    return CoveredJob.of(job, request, guard, MadeGpus.site("").prometheus()).isPresent();
  }

  @Test
  void aComponentOfAHeterogeneousJobIsOnlyWarned() {
    assertThat(List.of(covered("7+1", "").notice(), covered("7_1", "").notice()))
        .containsExactly(0L, 3600L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "jobstats:idle=3h loading a model | 10800",
        "mine; JOBSTATS:IDLE=1h30m, waits for data | 5400",
        "jobstats:idle=3d for ever | 28800",
        "jobstats:idle=5m why | 3600",
        "jobstats:idle=3h | 3600",
        "jobstats:idle=3h ... | 3600",
        "jobstats:idle=20000 why | 3600",
        "jobstats:idle=-3h why | 3600"
      })
  void anExemptionPutsOffTheWarning(String comment, long seconds) {
    assertThat(covered("7", comment).warnAfter()).isEqualTo(seconds);
  }

  @Test
  void noCommentGivesMoreThanTheCapOrUnsafeText() {
    String[] pieces = {
      "jobstats:idle=", "9", "1e9", "h", "y", ".", ",", " ", "\n", "\u001b", "why", "="
    };
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 5000; i++) {
      CoveredJob covered =
          covered(
              "7",
              random
                  .ints(8, 0, pieces.length)
                  .mapToObj(at -> pieces[at])
                  .collect(Collectors.joining()));
      assertThat(covered.warnAfter()).isBetween(3600L, 28_800L);
      assertThat(covered.exemption().map(Exemption::reason).orElse(""))
          .doesNotContain("\n", "\u001b");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{name: a} | warn_after is missing",
        "{name: a, warn_after: 60} | with its unit",
        "{name: a, warn_after: 30s} | at least 2 sampling periods",
        "{name: a, warn_after: 1h, cancel_after: 60m} | longer than warn_after",
        "{name: a, warn_after: 1h, cancel_afer: 2h} | cancel_after",
        "{name: a, warn_after: 1h, partitions: []} | is empty",
        "{name: a b, warn_after: 1h} | up to 40 letters",
        "{name: a, warn_after: 1h}, {name: a, warn_after: 2h} | an earlier policy"
      })
  void aFaultIsNamed(String policies, String words) {
    assertThatThrownBy(() -> guard(policies))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(words);
  }

  private static CoveredJob covered(String label, String comment) {
    return CoveredJob.of(
            job(label, 1, ""),
            new JobRequest(1, false, comment),
            USUAL,
            MadeGpus.site("").prometheus())
        .orElseThrow();
  }

  private static Attempt job(String label, int gpus, String submitLine) {
    return MadeGpus.attempt(label, 1000, 2000, 0, gpus, submitLine);
  }

  private static GuardConfig guard(String policies) {
    return GuardConfig.of(MadeGpus.site("guard: {policies: [" + policies + "]}"));
  }
}
