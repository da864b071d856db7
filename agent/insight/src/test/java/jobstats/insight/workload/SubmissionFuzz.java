package jobstats.insight.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import jobstats.core.fault.Failure;
import jobstats.core.job.Ending;
import jobstats.core.job.JobDetails;
import jobstats.core.job.Submission;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Request;

/** No job's name or command breaks the reading of its workload and its request. */
public final class SubmissionFuzz {

  private SubmissionFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {

    // The job's name, its command and its script.
    String[] parts = (new String(input, UTF_8) + "\n\n").split("\n", 3);
    Submission submission = new Submission(0, 0, 0, parts[1], "/work", 0);
    JobDetails job =
        new JobDetails(
            "u",
            "a",
            parts[0],
            "",
            "",
            OptionalLong.empty(),
            OptionalDouble.empty(),
            submission,
            Ending.UNKNOWN);
    Workloads.BUILT_IN
        .of(job)
        .ifPresent(
            workload -> assertThat(workload).matches(Workloads.BUILT_IN.called(workload.name())));
    Request request;
    try {
      request =
          Request.of(submission, () -> Optional.of(new BatchScript("#!/bin/sh\n" + parts[2])));
    } catch (Failure _) {
      return;
    }
    request.memory().ifPresent(bytes -> assertThat(bytes).isFinite().isPositive());
    request.timeLimit().ifPresent(limit -> assertThat(limit).isPositive());
    request.unsupportedOption().ifPresent(option -> assertThat(request.has(option)).isTrue());
    Request.LAYOUT.forEach(option -> assertThat(request.count(option).orElse(1)).isPositive());
    assertThat(request.signalLead()).isNotNegative();
  }
}
