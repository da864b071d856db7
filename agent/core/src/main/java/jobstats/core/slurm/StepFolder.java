package jobstats.core.slurm;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes on each job's row with the memory and GPU use of its steps, which follow it in sacct's
 * output.
 */
final class StepFolder {
  private record Step(long start, long end, double bytes) {}

  private final Consumer<SacctRow> sink;
  private final List<Step> steps = new ArrayList<>();
  private @Nullable SacctRow job;
  private double largest;
  private double gpuLoad;
  private double gpuBytes;

  StepFolder(Consumer<SacctRow> sink) {
    this.sink = sink;
  }

  void add(SacctRow row) {
    if (!row.isStep()) {
      flush();
      job = row;
      return;
    }
    largest = Math.max(largest, row.peakBytes());
    gpuLoad = Math.max(gpuLoad, row.usage(SacctRow.GPU_LOAD).orElse(0));
    gpuBytes = Math.max(gpuBytes, row.usage(SacctRow.GPU_MEMORY).orElse(0));
    // The batch and extern steps last all along, but have their peaks between the others.
    if (row.get(Field.RAW_ID).matches(".*\\.\\d+")
        && row.number(Field.END) > row.number(Field.START)) {
      steps.add(new Step(row.number(Field.START), row.number(Field.END), row.peakBytes()));
    }
  }

  void flush() {
    if (job != null) {
      if (largest + gpuLoad + gpuBytes > 0) {
        double together = together();
        // Peaks that exceed the allocation together cannot have come together.
        boolean fits = together <= job.allocation().memory().orElse(Double.MAX_VALUE);
        job.fields()
            .put(
                Field.USAGE,
                "mem="
                    + (long) Math.max(largest, fits ? together : 0)
                    + ","
                    + SacctRow.GPU_LOAD
                    + (long) gpuLoad
                    + ","
                    + SacctRow.GPU_MEMORY
                    + (long) gpuBytes);
      }
      sink.accept(job);
    }
    job = null;
    largest = 0;
    gpuLoad = 0;
    gpuBytes = 0;
    steps.clear();
  }

  /** The most that steps which ran side by side held. */
  private double together() {
    Map<Long, Double> changes = new TreeMap<>();
    for (Step step : steps) {
      changes.merge(step.start(), step.bytes(), Double::sum);
      changes.merge(step.end(), -step.bytes(), Double::sum);
    }
    double held = 0;
    double most = 0;
    for (double change : changes.values()) {
      held += change;
      most = Math.max(most, held);
    }
    return most;
  }
}
