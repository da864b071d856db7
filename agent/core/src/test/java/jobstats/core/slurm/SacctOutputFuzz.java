package jobstats.core.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import jobstats.core.accounting.JobRecord;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;

/** Whatever sacct prints is rows and steps that make jobs, or an error. */
public final class SacctOutputFuzz {
  private SacctOutputFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    List<SacctRow> rows = new ArrayList<>();
    StepFolder folder = new StepFolder(rows::add);
    try {
      new SacctOutput("|", List.of(Field.values()))
          .read(new ByteArrayInputStream(input), 0, folder::add);
    } catch (IOException _) {
      return;
    }
    folder.flush();
    List<Attempt> attempts =
        JobRecord.of(rows).stream().flatMap(job -> job.attempts().stream()).toList();
    assertThat(attempts.stream().mapToLong(attempt -> attempt.rows().size()).sum())
        .isEqualTo(
            rows.stream()
                .filter(row -> row.start() > 0 && row.state() != JobState.REVOKED)
                .count());
    for (Attempt attempt : attempts) {
      assertThat(attempt.job().runSeconds()).isBetween(0L, attempt.job().span());
      assertThat(attempt.rows().stream().filter(Row::newest).count()).isLessThanOrEqualTo(1);
      assertThat(
              attempt.memory().orElse(0)
                  + attempt.counts().cpuSeconds()
                  + attempt.counts().peakBytes())
          .isFinite()
          .isNotNegative();
    }
  }
}
