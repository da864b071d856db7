package jobstats.web.job;

import java.util.Comparator;
import java.util.function.Function;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.table.SortOrder;
import jobstats.insight.totals.Columns;
import jobstats.web.fault.Refusal;

/**
 * An order of {@code jobstats list --sort}, by the name of its column.
 *
 * @param blanksLast whether a job without GPUs lacks their figures, as on a page, or has zeros
 */
public record JobOrder(String column, boolean reverse, boolean blanksLast) {
  /** The usual order is by the end, the latest first, so this is its reverse. */
  public static final JobOrder OLDEST_FIRST = new JobOrder("end", false, false);

  /** By any spelling that {@code --sort} takes. */
  public static JobOrder named(String name, boolean reverse) {
    return new JobOrder(Refusal.unless(() -> columnNamed(name)).name(), reverse, false);
  }

  public JobOrder onPage() {
    return new JobOrder(column, reverse, true);
  }

  /** What gives each job its key for {@link #ofKeys}. */
  public Function<Assessment, Cell> keys() {
    Column<Columns.JobLine> by = columnNamed(column);
    return job ->
        isBlank(job) ? Cell.UNKNOWN : SortOrder.key(by.cell().apply(new Columns.JobLine(job)));
  }

  public Comparator<Cell> ofKeys() {
    return SortOrder.ofKeys(reverse);
  }

  private boolean isBlank(Assessment job) {
    var held = job.job().allocation();
    return blanksLast
        && (column.equals("gpus") ? held.gpus() == 0 : column.contains("gpu") && !held.usesGpu());
  }

  private static Column<Columns.JobLine> columnNamed(String name) {
    return SortOrder.named(Columns.ofJobs(), name).column();
  }
}
