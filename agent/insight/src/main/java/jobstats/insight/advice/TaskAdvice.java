package jobstats.insight.advice;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import jobstats.core.accounting.JobQuery;
import jobstats.core.job.JobDetails;
import jobstats.core.text.FigureUnit;
import jobstats.insight.table.Column;
import jobstats.insight.workload.Launcher;
import jobstats.insight.workload.Workload;

/**
 * Advice on one step of a workflow.
 *
 * @param label its name, after its workflow's where the user has that name in several
 * @param latest its last job, which tells the tool's release
 */
public record TaskAdvice(
    Workload workload,
    String label,
    JobDetails latest,
    Advice advice,
    TaskSettings settings,
    Savings saved) {
  /** The largest saving first. */
  public static final Comparator<TaskAdvice> ORDER =
      Comparator.comparingDouble((TaskAdvice task) -> -task.saved.gigabyteHours())
          .thenComparingDouble(task -> -task.saved.coreHours())
          .thenComparing(TaskAdvice::label);

  public static final List<Column<TaskAdvice>> COLUMNS =
      List.of(
          Column.<TaskAdvice>ofText("task", "Task", TaskAdvice::label),
          Column.<TaskAdvice>ofText(
              "kind", "", task -> task.workload.kind().name().toLowerCase(Locale.ROOT)),
          Column.<TaskAdvice>ofText("user", "User", task -> task.latest.user()),
          Column.of("runs", "Runs", FigureUnit.COUNT, task -> task.history().ended().size()),
          known("peak_memory_bytes", "Peak", FigureUnit.BYTES, task -> task.most(PastRun::peak))
              .onPages("Peak memory"),
          known("memory_bytes", "Memory", FigureUnit.BYTES, task -> task.now().bytes()),
          known(
                  "advised_memory_bytes",
                  "Advised",
                  FigureUnit.BYTES,
                  task -> (double) (task.settings.mebibytes().orElse(0) << 20))
              .onPages("Advised memory"),
          known(
                  "longest_seconds",
                  "Longest",
                  FigureUnit.SECONDS,
                  task -> task.most(PastRun::seconds))
              .onPages("Longest run"),
          known(
                  "time_limit_minutes",
                  "Limit-min",
                  FigureUnit.COUNT,
                  task -> task.now().seconds() / 60.0)
              .onPages("Limit, minutes"),
          known(
                  "advised_time_minutes",
                  "Advised-min",
                  FigureUnit.COUNT,
                  task -> (double) task.settings.minutes().orElse(0))
              .onPages("Advised limit"),
          known("cpus", "Cores", FigureUnit.COUNT, task -> task.now().cpus()),
          known(
                  "advised_cpus",
                  "Advised",
                  FigureUnit.COUNT,
                  task -> (double) task.settings.cpus().orElse(0))
              .onPages("Advised cores"),
          Column.<TaskAdvice>of(
                  "saved_memory_gb_hours",
                  "Saved-GBh",
                  FigureUnit.HOURS,
                  task -> task.saved.gigabyteHours())
              .onPages("GB-hours to save"),
          Column.<TaskAdvice>of(
                  "saved_core_hours",
                  "Saved-coreh",
                  FigureUnit.HOURS,
                  task -> task.saved.coreHours())
              .onPages("Core-hours to save"),
          Column.<TaskAdvice>of(
                  "slurm_counted_runs",
                  "",
                  FigureUnit.COUNT,
                  task -> (double) task.history().countedRuns())
              .notInCsv(),
          Column.<TaskAdvice>ofText(
              "remarks", "", task -> String.join(" ", task.advice.sentences())));

  public static TaskAdvice of(Workload workload, JobDetails latest, Advice advice) {
    return new TaskAdvice(
        workload, workload.name(), latest, advice, TaskSettings.of(advice), Savings.net(advice));
  }

  /**
   * For the process, rule or program of each of the query's jobs that has one, by those jobs alone.
   */
  public static List<TaskAdvice> of(JobQuery query, RunReader reader, Cluster cluster) {
    List<TaskAdvice> tasks =
        reader
            .selected(
                query,
                (workload, job) ->
                    workload.kind() == Workload.Kind.PATTERN || Launcher.of(job).isTool())
            .entrySet()
            .stream()
            .map(
                entry ->
                    of(
                        entry.getKey(),
                        entry.getValue().latest().details(),
                        Adviser.onTasks(entry.getValue(), cluster)))
            .toList();
    Map<Workload, Long> workflows =
        tasks.stream()
            .collect(Collectors.groupingBy(TaskAdvice::inAnyWorkflow, Collectors.counting()));
    return tasks.stream()
        .map(
            task ->
                workflows.getOrDefault(task.inAnyWorkflow(), 0L) > 1
                    ? task.withWorkflowInLabel()
                    : task)
        .sorted(ORDER)
        .toList();
  }

  private Workload inAnyWorkflow() {
    return new Workload(workload.uid(), workload.kind(), workload.name());
  }

  private TaskAdvice withWorkflowInLabel() {
    return new TaskAdvice(
        workload, workload.workflow() + ":" + label, latest, advice, settings, saved);
  }

  public History history() {
    return advice.job().history();
  }

  private ResourceRequest now() {
    return advice.job().current();
  }

  private double most(ToDoubleFunction<PastRun> figure) {
    return history().runs().stream().mapToDouble(figure).max().orElse(0);
  }

  private static Column<TaskAdvice> known(
      String name, String heading, FigureUnit unit, ToDoubleFunction<TaskAdvice> figure) {
    return Column.of(
        name,
        heading,
        unit,
        task -> figure.applyAsDouble(task) > 0 ? figure.applyAsDouble(task) : Double.NaN);
  }
}
