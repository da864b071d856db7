package jobstats.core.slurm;

import java.util.function.Consumer;
import jobstats.core.job.StepTally;
import org.jspecify.annotations.Nullable;

/** Passes on each job's row with the counts of its steps, which follow it in sacct's output. */
final class StepFolder {
  private final Consumer<SacctRow> sink;
  private @Nullable SacctRow job;
  private @Nullable StepTally steps;

  StepFolder(Consumer<SacctRow> sink) {
    this.sink = sink;
  }

  void add(SacctRow row) {
    if (!row.isStep()) {
      flush();
      job = row;
    } else if (job != null) {
      if (steps == null) {
        steps = new StepTally(job.state(), job.end(), job.hasEndings());
      }
      steps.add(row.step());
    }
  }

  void flush() {
    if (job != null) {
      sink.accept(steps == null ? job : job.withSteps(steps.counts(job.allocation())));
    }
    job = null;
    steps = null;
  }
}
