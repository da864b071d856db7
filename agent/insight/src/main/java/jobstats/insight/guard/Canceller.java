package jobstats.insight.guard;

import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.slurm.Squeue;
import jobstats.insight.assessment.GuardMark;

/** Cancels one attempt, and no other. */
record Canceller(Squeue queue, InstantSource clock) {
  /** squeue's run time is of a moment a little before its answer. */
  private static final long SLACK_SECONDS = 5;

  /** Why the job must be left after all, by the controller's word of this moment. */
  Optional<String> obstacle(Action action) {
    Job job = action.job();
    if (action.period().resumes()) {
      return Optional.of("Prometheus has later samples that show work; check this host's clock");
    }
    long asked = clock.instant().getEpochSecond();
    Optional<Squeue.Entry> found = queue.find(job).filter(entry -> isRunning(action, entry));
    if (found.isEmpty()) {
      return Optional.of("that attempt no longer runs");
    }
    Squeue.Entry entry = found.get();
    if (asked - entry.start() - entry.seconds() > job.suspended() + SLACK_SECONDS) {
      return Optional.of("it was suspended, and accounting has yet to hear of that");
    }
    // The owner can change the comment at will, so only a claim that gives the job time counts.
    long horizon = action.covered().withComment(entry.comment()).horizon();
    return horizon > action.period().seconds()
        ? Optional.of("its exemption has just changed")
        : Optional.empty();
  }

  /** With a filter, scancel can succeed and do nothing, so the controller is asked again. */
  void cancel(Action action) {
    // The label, as the raw id of an array's last task would name the whole array.
    long uid = action.covered().attempt().details().submission().uid();
    run(
        "scancel",
        "--clusters=" + queue.cluster(),
        "--state=RUNNING",
        "--user=" + uid,
        action.job().label());
    if (queue.find(action.job()).filter(entry -> isRunning(action, entry)).isPresent()) {
      throw new Failure(
          "it still runs after scancel. Check this user's right to cancel: jobstats check");
    }
  }

  /** Leaves the reason where the job's report finds it. Another program's remark is kept. */
  void mark(Action action) {
    Job job = action.job();
    if (action.covered().attempt().details().ending().remark().isEmpty()) {
      GuardMark mark =
          new GuardMark(
              job.start(),
              action.idleGpus(),
              action.period().seconds(),
              action.covered().policy().name());
      String id = "jobid=" + job.label();
      String comment = "SystemComment=" + mark.comment();
      run(
          "sacctmgr",
          "-i",
          "modify",
          "job",
          "where",
          id,
          "cluster=" + queue.cluster(),
          "set",
          comment);
    }
  }

  /** A later attempt starts later. After a resize, the row starts later than the job. */
  private static boolean isRunning(Action action, Squeue.Entry entry) {
    return entry.running()
        && entry.start() <= action.job().start()
        && entry.uid() == action.covered().attempt().details().submission().uid();
  }

  private void run(String program, String... arguments) {
    queue.slurm().command(program, List.of(arguments)).run();
  }
}
