package jobstats.cli.report;

import java.util.Comparator;
import java.util.List;
import jobstats.cli.lookup.JobFinder;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.Sacct;
import jobstats.core.slurm.SacctRow;

/**
 * What an id stands for: one job, the components of a heterogeneous job, or an array's tasks.
 *
 * @param rows those that have started; at least one
 * @param waiting the ids of an array's other tasks
 */
record Target(List<Row> rows, boolean array, List<String> waiting) {
  /** A {@link Failure} if Slurm knows no such job, or nothing of it has started. */
  static Target of(JobFinder.Answer answer, JobId id) {
    List<SacctRow> tasks = parts(answer, id + "_");
    List<SacctRow> parts = tasks.isEmpty() ? parts(answer, id + "+") : tasks;
    List<Row> started =
        Sacct.rows(parts, answer.now()).stream()
            .filter(Row::newest)
            .sorted(
                Comparator.comparing(
                    row -> row.job().label(),
                    Comparator.comparingInt(String::length)
                        .thenComparing(Comparator.naturalOrder())))
            .toList();
    if (started.isEmpty()) {
      return new Target(List.of(answer.job(id)), false, List.of());
    }
    return new Target(
        started,
        !tasks.isEmpty(),
        tasks.stream().filter(row -> !row.hasStarted()).map(row -> row.get(Field.JOB_ID)).toList());
  }

  private static List<SacctRow> parts(JobFinder.Answer answer, String prefix) {
    return answer.rows().stream().filter(row -> row.get(Field.JOB_ID).startsWith(prefix)).toList();
  }
}
