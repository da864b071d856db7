package jobstats.web.page;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import jobstats.core.fault.Failure;
import jobstats.core.json.Json;
import jobstats.core.text.FigureUnit;
import jobstats.insight.advice.NextflowConfig;
import jobstats.insight.advice.Recipe;
import jobstats.insight.advice.Savings;
import jobstats.insight.advice.SnakemakeProfile;
import jobstats.insight.advice.TaskAdvice;
import jobstats.insight.advice.WorkflowAdvice;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.workload.Workload;
import jobstats.web.http.Problem;
import jobstats.web.http.Query;
import jobstats.web.review.JobJson;
import jobstats.web.state.SlowAnswer;

/** Advice on each process or rule of some days' workflows. */
public record WorkflowsPage(
    Filters filters, PageScope scope, Query apiQuery, SlowAnswer<Shown> answer) {
  public static final int MOST_ROWS = 500;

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
      WorkflowAdvice all = new WorkflowAdvice(tasks);
      WorkflowAdvice first = new WorkflowAdvice(tasks.stream().limit(MOST_ROWS).toList());
      Map<ToolFile, String> files = new EnumMap<>(ToolFile.class);
      Set<ToolFile> mixed = EnumSet.noneOf(ToolFile.class);
      for (ToolFile file : ToolFile.values()) {
        long users = all.only(file.kind).users();
        if (users == 1) {
          files.put(file, file.text(tasks));
        } else if (users > 1) {
          mixed.add(file);
        }
      }
      return new Shown(
          tasks.size(),
          Cell.of(all.saved(Savings::gigabyteHours), FigureUnit.HOURS),
          Cell.of(all.saved(Savings::coreHours), FigureUnit.HOURS),
          PageTable.of("Tasks", columns(all.users() > 1), first.tasks()),
          first.remarks(),
          files,
          mixed,
          first.recipes(),
          Json.object()
              .put("tasks", Json.objects(tasks, task -> JobJson.row(TaskAdvice.COLUMNS, task)))
              .build());
    }

    private static List<Column<TaskAdvice>> columns(boolean withUser) {
      return TaskAdvice.COLUMNS.stream()
          .filter(column -> withUser || !column.name().equals("user"))
          .toList();
    }
  }

  /** {@code format} is empty for JSON. */
  public String api(String format) {
    return "/api/v1/workflows" + apiQuery.with("format", format).text();
  }

  public boolean hasTasks() {
    return answer.value().filter(shown -> shown.tasks() > 0).isPresent();
  }

  /** Whether it was refused for a name that the form already calls unknown. */
  public boolean isExplainedByForm() {
    return answer
        .refusal()
        .map(refusal -> new Problem(refusal.status(), Failure.reason(refusal)).sentence())
        .filter(sentence -> filters.unknown().sentences(false).contains(sentence))
        .isPresent();
  }
}
