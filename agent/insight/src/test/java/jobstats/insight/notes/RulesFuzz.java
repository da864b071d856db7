package jobstats.insight.notes;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;

/** A configuration's rules either run on a job, or are refused with the file's name. */
public final class RulesFuzz {
  private static final Job JOB =
      new Job(
          "lab",
          7,
          "7",
          Optional.empty(),
          1000,
          9000,
          false,
          false,
          Allocation.parse("cpu=4,mem=8G,gres/gpu=1", 1),
          "n1");
  private static final JobDetails DETAILS =
      new JobDetails(
          JOB,
          "u",
          "a",
          "name",
          JobState.COMPLETED,
          "main",
          "normal",
          OptionalLong.of(86_400),
          OptionalDouble.of(8e9),
          OptionalDouble.of(90),
          OptionalDouble.of(1e6));

  private RulesFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Rules rules;
    try {
      rules =
          Rules.of(Config.of(Optional.empty(), YamlFile.parse(TextFile.decode(input), "/c.yaml")));
    } catch (Failure e) {
      assertThat(e.getMessage()).contains("/c.yaml");
      return;
    }
    assertThat(rules.notes(new Facts(DETAILS, Optional.empty(), Duration.ofSeconds(30))))
        .hasSizeLessThanOrEqualTo(rules.size());
  }
}
