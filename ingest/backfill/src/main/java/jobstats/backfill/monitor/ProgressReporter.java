package jobstats.backfill.monitor;

import java.io.PrintStream;
import jobstats.backfill.goal.JobOutcome;
import jobstats.backfill.pass.PassObserver;
import jobstats.core.fault.Log;
import jobstats.core.job.Job;
import jobstats.core.text.ProgressBar;

/** Tells a person what a pass does: differences, the first failures, and if asked every job. */
public final class ProgressReporter implements PassObserver {
  private static final int MAX_FAILURES_TOLD = 10;

  private final PrintStream out;
  private final Log log;
  private final boolean verbose;
  private final ProgressBar bar;
  private final long total;
  private long done;
  private int failures;

  /** The bar is for {@code total} jobs, and is not shown if that is 0. */
  public ProgressReporter(PrintStream out, Log log, boolean verbose, ProgressBar bar, long total) {
    this.total = total;
    this.out = out;
    this.log = log;
    this.verbose = verbose;
    this.bar = bar;
  }

  @Override
  public void job(Job job, JobOutcome outcome, String reason) {
    if (outcome == JobOutcome.DIFFERENT) {
      finish();
      reason.lines().forEach(difference -> out.println(job + ": " + difference));
    } else if (verbose || (outcome == JobOutcome.FAILED && ++failures <= MAX_FAILURES_TOLD)) {
      finish();
      log.info(job + ": " + outcome.words() + (reason.isEmpty() ? "" : ": " + reason));
      if (failures == MAX_FAILURES_TOLD) {
        log.info("further failures are only counted; -v shows them");
      }
    }
  }

  @Override
  public void advanced(int rows) {
    done = Math.min(total, done + rows);
    bar.show(done, total);
  }

  /** Leaves the terminal's line empty. */
  public void finish() {
    if (total > 0) {
      bar.erase();
    }
  }
}
