package jobstats.insight.nodes;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.job.Ending;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.job.Submission;
import jobstats.core.summary.Summary;
import jobstats.insight.workload.Workload;

/** Adds made runs, with times counted from the start of a month. */
final class MadeAttempts {
  static final long START = 1_780_000_000;
  static final long MONTH = 30 * 86_400;

  final NodeRuns runs = new NodeRuns(START, START + MONTH);

  void add(
      String label,
      int user,
      int script,
      List<String> nodes,
      long time,
      long seconds,
      JobState state,
      Optional<Summary> summary) {
    Allocation held =
        new Allocation(
            nodes.size(),
            8 * nodes.size(),
            OptionalDouble.empty(),
            summary.map(Summary::gpus).orElse(0),
            Map.of(),
            false);
    Job job =
        new Job(
            "lab",
            runs.size(),
            label,
            Optional.empty(),
            START + time,
            START + time + seconds,
            0,
            false,
            false,
            held,
            String.join(",", nodes));
    JobDetails details =
        new JobDetails(
            "",
            "",
            "script" + script,
            "main",
            "",
            OptionalLong.empty(),
            OptionalDouble.empty(),
            new Submission(user, 0, 0, "", "", 0),
            Ending.UNKNOWN);
    runs.add(
        Attempt.of(details, new Row(job, OptionalLong.empty(), state, "", true, job.start())),
        Optional.of(new Workload(user, Workload.Kind.SCRIPT, details.name())),
        summary);
  }
}
