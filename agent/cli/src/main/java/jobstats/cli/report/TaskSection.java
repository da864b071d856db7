package jobstats.cli.report;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import jobstats.core.job.JobId;
import jobstats.core.text.Figures;
import jobstats.core.text.TextTable;
import jobstats.insight.assessment.Evidence;
import jobstats.insight.diagnosis.Grade;

/** An array's tasks: every one, or the spread and the outliers of very many. */
final class TaskSection {
  private static final int MAX_ROWS = 32;
  private static final int OUTLIERS = 2;

  /** One figure of a task. An outlier has little of a load, and much of anything else. */
  private record Figure(
      String name, ToDoubleFunction<TaskRow> value, DoubleFunction<String> spelling, boolean load) {
    String text(TaskRow task) {
      return spelling.apply(value.applyAsDouble(task));
    }
  }

  private static final List<Figure> FIGURES =
      List.of(
          new Figure(
              "Run Time", TaskRow::seconds, seconds -> Figures.duration((long) seconds), false),
          new Figure("CPU", TaskRow::cpu, Figures::percent, true),
          new Figure("Memory", TaskRow::memory, Figures::percent, false),
          new Figure("GPU", TaskRow::gpu, Figures::percent, true),
          new Figure("GPU mem", TaskRow::gpuMemory, Figures::percent, false));

  private TaskSection() {}

  /** Whether the array is too large to be shown in full. */
  static boolean isBrief(Page page, List<TaskRow> tasks) {
    return tasks.size() > MAX_ROWS && !page.style().allTasks();
  }

  /** {@code tasks} are in the order of their indexes. */
  static void write(Page page, JobId array, List<TaskRow> tasks, boolean gpus) {
    page.heading("Detailed Utilization");
    List<TaskRow> shown = tasks;
    if (isBrief(page, tasks)) {
      shown = spread(page, tasks);
      page.line("");
      String which = shown.isEmpty() ? "No task stands out" : "These tasks stand out";
      page.line("  " + which + "; --all-tasks shows all " + tasks.size() + ".");
    }
    if (shown.isEmpty()) {
      return;
    }
    TextTable table =
        new TextTable(gpus ? "llrrrrrl" : "llrrr--l")
            .add("Task", "State", "Run Time", "CPU", "Memory", "GPU", "GPU mem");
    for (TaskRow task : shown) {
      table.addSafe(
          String.join(
              "\t",
              array + "_" + task.index(),
              page.paint(JobSection.colour(task.state()), task.state().name()),
              Figures.duration(task.seconds()),
              cell(page, task.cpu(), task.cpuGrade()),
              cell(page, task.memory(), Grade.NONE),
              cell(page, task.gpu(), task.gpuGrade()),
              cell(page, task.gpuMemory(), Grade.NONE),
              task.evidence() == Evidence.SLURM
                  ? "s"
                  : task.evidence() == Evidence.INCOMPLETE ? "i" : ""));
    }
    page.table(table);
    Set<Evidence> seen = shown.stream().map(TaskRow::evidence).collect(Collectors.toSet());
    if (!seen.equals(Set.of(Evidence.COMPLETE)) || gpus) {
      page.line("");
      String slurm = seen.contains(Evidence.SLURM) ? "   s from Slurm's own counts" : "";
      String incomplete = seen.contains(Evidence.INCOMPLETE) ? "   i incomplete data" : "";
      page.line(page.paint(Colour.FAINT, "  ? unknown" + slurm + incomplete));
    }
  }

  /** Writes each figure's spread, and returns the tasks at its far end. */
  private static List<TaskRow> spread(Page page, List<TaskRow> tasks) {
    TextTable table =
        new TextTable("lrrrrr").add("", "Minimum", "Median", "95th percentile", "Maximum", "Tasks");
    Set<TaskRow> outliers = new TreeSet<>(Comparator.comparingLong(TaskRow::index));
    for (Figure figure : FIGURES) {
      List<TaskRow> known =
          tasks.stream()
              .filter(task -> !Double.isNaN(figure.value().applyAsDouble(task)))
              .sorted(Comparator.comparingDouble(figure.value()))
              .toList();
      if (!known.isEmpty()) {
        DoubleFunction<String> at =
            rank -> figure.text(known.get(Math.max(0, (int) Math.ceil(rank * known.size()) - 1)));
        String median = at.apply(0.5);
        table.add(
            figure.name(), at.apply(0), median, at.apply(0.95), at.apply(1), "" + known.size());
        (figure.load() ? known : known.reversed())
            .stream()
                .limit(OUTLIERS)
                .filter(task -> !figure.text(task).equals(median))
                .forEach(outliers::add);
      }
    }
    page.table(table);
    return List.copyOf(outliers);
  }

  private static String cell(Page page, float percent, Grade grade) {
    return Float.isNaN(percent)
        ? page.paint(Colour.FAINT, "?")
        : page.paint(Colour.of(grade), Figures.percent(percent));
  }
}
