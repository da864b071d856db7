package jobstats.web.page;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.insight.waiting.RecentWaits;
import jobstats.insight.waiting.WhyWaiting;
import jobstats.web.job.JobPart;
import jobstats.web.job.JobStanding;

/** A job that has no one attempt to show, with the waits of similar jobs while it waits. */
public record WaitingPage(String cluster, JobStanding job, Optional<RecentWaits> waits) {
  public static final int MOST_ROWS = 200;

  /** The path of the page of all tasks or components. */
  public static String ofParts(String cluster, JobId leader) {
    return JobLinks.page(cluster, leader) + "&parts=1";
  }

  /** Empty unless a part waits. */
  public Optional<WhyWaiting> why() {
    return job.why().filter(WhyWaiting::waits);
  }

  /** The path of {@link #why} as JSON. */
  public String api() {
    return "/api/v1" + JobLinks.page(cluster, job.id()).replace("?", "/waiting?");
  }

  public long refreshSeconds() {
    if (job.isSettled()) {
      return 0;
    }
    return !job.isArray() && state() == JobState.RUNNING ? 2 : 10;
  }

  /** The state that speaks for the whole. */
  public JobState state() {
    return job.parts().isEmpty() ? JobState.UNKNOWN : job.counts().firstEntry().getKey();
  }

  public String stateWords() {
    return job.parts().isEmpty() ? "No record" : Show.state(state());
  }

  /** Such as {@code 1 running, 4 pending}. */
  public String counts() {
    return job.counts().entrySet().stream()
        .map(
            count ->
                Show.count(count.getValue())
                    + " "
                    + Show.state(count.getKey()).toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(", "));
  }

  /** When its last part ended, once that is known. */
  public OptionalLong end() {
    return job.parts().stream().filter(_ -> job.isSettled()).mapToLong(JobPart::end).max();
  }

  /** Of many parts, those that go on or went wrong. */
  public List<JobPart> rows() {
    Set<JobPart> shown =
        job.parts().stream()
            .sorted(Comparator.comparingInt(JobStanding::rank))
            .limit(MOST_ROWS)
            .collect(Collectors.toSet());
    return job.parts().stream().filter(shown::contains).toList();
  }

  /** The path of a part's own page. */
  public Optional<String> link(JobPart part) {
    return part.isRange()
        ? Optional.empty()
        : Optional.of(JobLinks.page(cluster, new JobId(part.label())));
  }

  /** Why there are no figures, or what the states rest on. Empty if the table says it all. */
  public Optional<String> remark() {
    if (job.parts().isEmpty()) {
      return Optional.of(job.noRecord());
    }
    if (!job.confirmed()) {
      return Optional.of(
          "Slurm's controller does not answer. This is what accounting last recorded, and only the"
              + " controller knows why a job waits.");
    }
    if (job.counts().containsKey(JobState.UNKNOWN)) {
      return Optional.of(
          "Slurm's controller does not list %s, and accounting has not recorded how it ended."
              .formatted(job.isGroup() ? "what is marked unknown" : "this job"));
    }
    JobPart first = job.parts().getFirst();
    boolean begun = first.start() > 0 && first.state() == first.recorded();
    return job.isArray() || begun ? Optional.empty() : Optional.of(beforeFigures(first));
  }

  private String beforeFigures(JobPart part) {
    if (part.state() == JobState.PENDING) {
      return "This page shows the job's figures once it runs.";
    }
    if (part.state() != part.recorded()) {
      return "Slurm's accounting has not recorded that yet. This page shows any figures once it"
          + " has.";
    }
    return (part.state() == JobState.CANCELLED ? "It was cancelled" : "It left the queue")
        + (job.heading().hasRun() && !part.isRange()
            ? " before it started again."
            : " before it started, so it used nothing.");
  }
}
