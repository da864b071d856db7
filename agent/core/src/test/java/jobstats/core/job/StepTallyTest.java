package jobstats.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepTallyTest {
  private static final long JOB_END = 1_000_000;
  private static final Allocation HELD = Allocation.parse("cpu=1,mem=1G", 1);

  @ParameterizedTest
  @CsvSource({
    "COMPLETED, 0, CANCELLED, 0, 11, 0, 1",
    "COMPLETED, 0, FAILED, 3, 0, 0, 1",
    "COMPLETED, 0, FAILED, 137, 0, -60, 1",
    "COMPLETED, 0, OUT_OF_MEMORY, 0, 125, 0, 1",
    "COMPLETED, 0, TIMEOUT, 0, 15, -60, 1",
    "TIMEOUT, 0, FAILED, 1, 0, -60, 1",
    "COMPLETED, 0, COMPLETED, 0, 0, 0, 0",
    "COMPLETED, 0, CANCELLED, 0, 9, 0, 0",
    "COMPLETED, 0, CANCELLED, 0, 15, -5, 1",
    "COMPLETED, 0, CANCELLED, 0, 9, -5, 1",
    "COMPLETED, 0, TIMEOUT, 0, 15, 0, 1",
    "COMPLETED, 0, CANCELLED, 0, 15, 0, 0",
    "CANCELLED, 0, CANCELLED, 0, 15, 0, 0",
    "TIMEOUT, 0, CANCELLED, 0, 15, 1, 0",
    "PREEMPTED, 0, CANCELLED, 0, 15, -60, 0",
    "FAILED, 0, CANCELLED, 0, 9, 0, 1",
    "COMPLETED, 0, FAILED, 143, 0, 0, 0",
    "COMPLETED, 0, FAILED, 1, 0, 2, 0",
    "TIMEOUT, 0, FAILED, 1, 0, 0, 0",
    "TIMEOUT, 0, TIMEOUT, 0, 15, 0, 0",
    "FAILED, 0, FAILED, 0, 0, 0, 0",
    "FAILED, batch, FAILED, 1, 0, 0, 0"
  })
  void aStepFailedUnlessItWasStopped(
      JobState job, String id, JobState state, int code, int signal, long afterJob, long failures) {
    StepTally tally = new StepTally(job, JOB_END, true);
    tally.add(step(id, 1, JOB_END + afterJob, state, code << 8 | signal));
    assertThat(tally.counts(HELD).steps().failures()).isEqualTo(failures);
  }

  @ParameterizedTest
  @CsvSource({
    "143, 0, 0, 1",
    "143, 0, 1, 1",
    "143, 0, 30, 0",
    "1, 0, 0, 0",
    "139, 0, 0, 0",
    "0, 15, 0, 0"
  })
  void aStepStoppedAtTheEndFailedIfTheScriptFailedWithIt(
      int code, int signal, long afterJob, long failures) {
    StepTally tally = new StepTally(JobState.FAILED, JOB_END, true);
    tally.add(step("0", 1, JOB_END + afterJob, JobState.CANCELLED, 15));
    tally.add(step("batch", 1, JOB_END, JobState.FAILED, code << 8 | signal));
    Steps steps = tally.counts(HELD).steps();
    assertThat(steps.failures()).isEqualTo(failures);
    assertThat(steps.numbered()).isOne();
  }

  @Test
  void manyStepsAreFoldedAndNoneIsLost() {
    StepTally tally = new StepTally(JobState.COMPLETED, JOB_END, true);
    tally.add(step("batch", 0, 1, JobState.COMPLETED, 0));
    for (int i = 0; i < 100_000; i++) {
      boolean fails = i % 40_000 == 7;
      tally.add(
          step(
              "" + i,
              i,
              i + (i == 555 ? 90 : 1),
              fails ? JobState.FAILED : JobState.COMPLETED,
              fails ? 256 : 0));
    }
    SlurmCounts counts = tally.counts(HELD);
    Steps steps = counts.steps();
    assertThat(steps.failed()).map(JobStep::id).containsExactly("7", "40007", "80007");
    assertThat(steps.others()).map(JobStep::id).hasSize(17).startsWith("batch").endsWith("555");
    assertThat(steps.numbered()).isEqualTo(100_000);
    assertThat(steps.rest().steps()).isEqualTo(100_001 - 20);
    assertThat(steps.rest().readBytes()).isEqualTo(10.0 * (100_001 - 20));
    assertThat(counts.readBytes()).isEqualTo(10.0 * 100_001);
    assertThat(counts.writtenBytes()).isEqualTo(3.0 * 100_001);
  }

  @Test
  void theStepsTellWhatTheCountsMayLack() {
    JobStep batch = step("batch", 1, 3601, JobState.COMPLETED, 0);
    JobStep extern = step("extern", 1, 3601, JobState.CANCELLED, 0);
    JobStep hostname = step("0", 1, 2, JobState.COMPLETED, 0);
    JobStep work = step("1", 2, 3601, JobState.COMPLETED, 0);

    assertThat(gaps(1, batch)).isEqualTo(CountGaps.NONE);
    assertThat(gaps(2, batch, extern, hostname, work))
        .isEqualTo(new CountGaps(false, false, false, false, 200));
    assertThat(gaps(2, batch, hostname).outsideSrun()).isTrue();
    assertThat(gaps(1, batch, step("0", 1, 900, JobState.CANCELLED, 9)).killed()).isTrue();
    assertThat(gaps(1, batch, step("0", 1, 900, JobState.OUT_OF_MEMORY, 0)).outOfMemory()).isTrue();
    JobStep lost =
        new JobStep("0", "a", 1, 3601, 3600, JobState.COMPLETED, Ending.UNKNOWN, SlurmCounts.NONE);
    assertThat(gaps(1, batch, lost).killed()).isTrue();
    JobStep[] many =
        Stream.concat(
                Stream.of(batch),
                IntStream.range(0, 100)
                    .mapToObj(i -> step("" + i, 1 + 20L * i, 21 + 20L * i, JobState.COMPLETED, 0)))
            .toArray(JobStep[]::new);
    assertThat(gaps(1, many).briefSteps()).isTrue();
  }

  private static CountGaps gaps(int nodes, JobStep... steps) {
    StepTally tally = new StepTally(JobState.COMPLETED, JOB_END, false);
    Stream.of(steps).forEach(tally::add);
    return tally.counts(Allocation.parse("cpu=2,mem=1G", nodes)).gaps();
  }

  private static JobStep step(String id, long start, long end, JobState state, int status) {
    return new JobStep(
        id,
        "a",
        start,
        end,
        end - start,
        state,
        Ending.ofStatus(status, OptionalLong.empty(), "", ""),
        new SlurmCounts(1, 100, 0, 0, 10, 3));
  }
}
