package jobstats.backfill.monitor;

import java.io.PrintStream;
import java.util.Optional;
import jobstats.backfill.goal.Fate;
import jobstats.backfill.pass.Observer;
import jobstats.core.fault.Log;
import jobstats.core.job.Job;

/** Tells a person what a pass does: differences, the first failures, and if asked every job. */
public final class Narrator implements Observer {
  private static final int MAX_FAILURES_TOLD = 10;

  private final PrintStream out;
  private final Log log;
  private final boolean verbose;
  private final Optional<ProgressBar> bar;
  private int failures;

  public Narrator(PrintStream out, Log log, boolean verbose, Optional<ProgressBar> bar) {
    this.out = out;
    this.log = log;
    this.verbose = verbose;
    this.bar = bar;
  }

  @Override
  public void job(Job job, Fate fate, String reason) {
    if (fate == Fate.DIFFERENT) {
      finish();
      reason.lines().forEach(difference -> out.println(job + ": " + difference));
    } else if (verbose || (fate == Fate.FAILED && ++failures <= MAX_FAILURES_TOLD)) {
      finish();
      log.info(job + ": " + fate.words() + (reason.isEmpty() ? "" : ": " + reason));
      if (failures == MAX_FAILURES_TOLD) {
        log.info("further failures are only counted; -v shows them");
      }
    }
  }

  @Override
  public void advanced(int rows) {
    bar.ifPresent(shown -> shown.advance(rows));
  }

  /** Leaves the terminal's line empty. */
  public void finish() {
    bar.ifPresent(ProgressBar::erase);
  }
}
