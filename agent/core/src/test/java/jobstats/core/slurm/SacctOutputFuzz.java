package jobstats.core.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import jobstats.core.job.JobDetails;

/** Whatever sacct prints is rows that make jobs, or an error. */
public final class SacctOutputFuzz {
  private SacctOutputFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    List<SacctRow> rows = new ArrayList<>();
    try {
      SacctOutput.read(new ByteArrayInputStream(input), "|", List.of(Field.values()), rows::add);
    } catch (IOException _) {
      return;
    }
    assertThat(Sacct.rows(rows, Instant.EPOCH)).hasSizeLessThanOrEqualTo(rows.size());
    for (SacctRow row : rows) {
      JobDetails details = row.details(Instant.EPOCH, false);
      assertThat(details.job().seconds()).isNotNegative();
      assertThat(details.timeLimit().orElse(0)).isNotNegative();
      assertThat(details.memory().orElse(0) + details.cpuSeconds().orElse(0))
          .isFinite()
          .isNotNegative();
    }
  }
}
