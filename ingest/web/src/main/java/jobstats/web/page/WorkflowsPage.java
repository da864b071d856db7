package jobstats.web.page;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.core.text.FigureUnit;
import jobstats.insight.advice.NextflowConfig;
import jobstats.insight.advice.Recipe;
import jobstats.insight.advice.Savings;
import jobstats.insight.advice.SnakemakeProfile;
import jobstats.insight.advice.TaskAdvice;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.workload.Workload;
import jobstats.web.review.JobJson;
import jobstats.web.state.SlowAnswer;

/** Advice on each process or rule of some days' workflows. */
public record WorkflowsPage(Filters filters, SlowAnswer<Shown> answer) {
  public static final int MOST_ROWS = 500;

  private static final Map<String, String> HEADINGS =
      Map.of(
          "peak_memory_bytes", "Peak memory",
          "advised_memory_bytes", "Advised memory",
          "longest_seconds", "Longest run",
          "time_limit_minutes", "Limit, minutes",
          "advised_time_minutes", "Advised limit",
          "advised_cpus", "Advised cores",
          "saved_memory_gb_hours", "GB-hours to save",
          "saved_core_hours", "Core-hours to save");

  /** A file for a workflow manager. */
  public enum ToolFile {
    NEXTFLOW(Workload.Kind.NEXTFLOW, "Nextflow configuration", "advice.config"),
    SNAKEMAKE(Workload.Kind.SNAKEMAKE, "Snakemake profile", "config.yaml");

    public final Workload.Kind kind;
    public final String title;
    public final String fileName;

    ToolFile(Workload.Kind kind, String title, String fileName) {
      this.kind = kind;
      this.title = title;
      this.fileName = fileName;
    }

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }

    private String text(List<TaskAdvice> tasks) {
      return switch (this) {
        case NEXTFLOW -> NextflowConfig.of(tasks);
        case SNAKEMAKE -> SnakemakeProfile.of(tasks);
      };
    }
  }

  /**
   * The advice without the runs that it rests on, which are too many to keep.
   *
   * @param remarks each with the names of the tasks that it is about
   * @param files for each tool whose tasks are one user's
   * @param mixed the tools whose tasks are of several users
   * @param recipes by the workload's words, for tools that take no file
   */
  public record Shown(
      int tasks,
      Cell savedGbHours,
      Cell savedCoreHours,
      PageTable table,
      Map<String, List<String>> remarks,
      Map<ToolFile, String> files,
      Set<ToolFile> mixed,
      List<Map.Entry<String, Recipe>> recipes,
      Json.Obj json) {
    public static Shown of(List<TaskAdvice> tasks) {
      List<TaskAdvice> first = tasks.stream().limit(MOST_ROWS).toList();
      Map<ToolFile, String> files = new EnumMap<>(ToolFile.class);
      Set<ToolFile> mixed = EnumSet.noneOf(ToolFile.class);
      for (ToolFile file : ToolFile.values()) {
        long users = users(tasks.stream().filter(task -> task.workload().kind() == file.kind));
        if (users == 1) {
          files.put(file, file.text(tasks));
        } else if (users > 1) {
          mixed.add(file);
        }
      }
      Map<String, List<String>> remarks = new LinkedHashMap<>();
      for (TaskAdvice task : first) {
        for (String remark : task.advice().sentences()) {
          remarks.computeIfAbsent(remark, _ -> new ArrayList<>()).add(task.workload().name());
        }
      }
      return new Shown(
          tasks.size(),
          saved(tasks, Savings::gigabyteHours),
          saved(tasks, Savings::coreHours),
          PageTable.of("Tasks", columns(users(tasks.stream()) > 1), first),
          remarks,
          files,
          mixed,
          first.stream().flatMap(task -> recipe(task).stream()).toList(),
          Json.object()
              .put("tasks", Json.objects(tasks, task -> JobJson.row(TaskAdvice.COLUMNS, task)))
              .build());
    }

    private static Cell saved(List<TaskAdvice> tasks, ToDoubleFunction<Savings> hours) {
      return Cell.of(
          tasks.stream().map(TaskAdvice::saved).mapToDouble(hours).sum(), FigureUnit.HOURS);
    }

    private static List<Column<TaskAdvice>> columns(boolean withUser) {
      return TaskAdvice.COLUMNS.stream()
          .filter(column -> withUser || !column.name().equals("user"))
          .map(column -> column.onPages(HEADINGS.getOrDefault(column.name(), column.heading())))
          .toList();
    }

    private static Optional<Map.Entry<String, Recipe>> recipe(TaskAdvice task) {
      return task.workload().kind().isTask() || task.settings().isEmpty()
          ? Optional.empty()
          : Recipe.of(task.advice(), task.latest(), Optional.of(task.workload()))
              .map(recipe -> Map.entry(task.workload().words(), recipe));
    }

    private static long users(Stream<TaskAdvice> tasks) {
      return tasks.mapToLong(task -> task.workload().uid()).distinct().count();
    }
  }

  /** {@code format} is empty for JSON. */
  public String api(String format) {
    return "/api/v1/workflows" + filters.query().with("format", format).text();
  }
}
