package jobstats.insight.notes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.job.Ending;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmCounts;
import jobstats.core.job.Submission;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.advice.MadeCluster;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.SummaryLookup;
import jobstats.insight.diagnosis.Rules;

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
          0,
          false,
          false,
          Allocation.parse("cpu=4,mem=8G,gres/gpu=1", 1),
          "n1");
  private static final JobDetails DETAILS =
      new JobDetails(
          "u",
          "a",
          "name",
          "main",
          "normal",
          OptionalLong.of(86_400),
          OptionalDouble.of(8e9),
          new Submission(0, 0, 0, "", "", 0),
          Ending.UNKNOWN);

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
    Attempt attempt =
        Attempt.of(
            DETAILS, new Row(JOB, OptionalLong.empty(), JobState.COMPLETED, "", true, JOB.start()));
    Assessment job =
        Assessment.of(
            attempt,
            Map.of(JOB, new SummaryLookup.Missing(SummaryLookup.Cause.NO_DATA, "")),
            new SlurmCounts(90, 1e6, 0, 0, 0, 0),
            EnergyBill.UNKNOWN,
            false);
    MadeCluster cluster = new MadeCluster();
    cluster.rules = rules;
    List<Note> notes = cluster.notes(job);
    // A line break in a line to paste would put a command of its own into a user's script.
    assertThat(notes)
        .flatMap(Note::paste)
        .noneMatch(line -> line.contains("\n") || line.contains("\r"));
    assertThat(notes).map(Note::message).noneMatch(String::isBlank);
    assertThat(notes).map(Note::severity).isSorted();
  }
}
