package jobstats.cli.advise;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import jobstats.cli.command.FormatOption;
import jobstats.cli.command.Options;
import jobstats.cli.command.Selection;
import jobstats.cli.command.Site;
import jobstats.core.accounting.JobQuery;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;
import jobstats.insight.advice.Cluster;
import jobstats.insight.advice.NextflowConfig;
import jobstats.insight.advice.Savings;
import jobstats.insight.advice.SnakemakeProfile;
import jobstats.insight.advice.TaskAdvice;
import jobstats.insight.advice.WorkflowAdvice;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Footer;
import jobstats.insight.table.Format;
import jobstats.insight.table.Sheet;
import jobstats.insight.workload.Workload;

/** {@code jobstats advise --workflow}: one call of sacct finds the tasks. */
final class WorkflowRun {
  /**
   * What a table's cell holds. A process's name begins with its pipeline's, so its end tells more.
   */
  private static final int NAME_WIDTH = 40;

  private WorkflowRun() {}

  static void print(Options options, Site site) {
    Optional<String> tool =
        options
            .choice("--format", "table", "csv", "json", "nextflow", "snakemake")
            .filter(Set.of("nextflow", "snakemake")::contains);
    Optional<String> cluster = site.cluster(options);
    JobQuery query = Selection.query(options, site.clock().instant());
    site.log().info(Selection.whose(query.scope()));
    List<TaskAdvice> tasks =
        TaskAdvice.of(
            query, AdviseCommand.reader(cluster, site), Cluster.of(site.slurm(), cluster));
    AdviseCommand.noteCounts(
        tasks.stream().flatMap(task -> task.history().ended().stream()).toList(), site);
    if (tool.isEmpty()) {
      table(tasks, FormatOption.chosen(options), site);
    } else if (tool.get().equals("nextflow")) {
      site.out().print(NextflowConfig.of(ofOneUser(tasks, Workload.Kind.NEXTFLOW)));
    } else {
      site.out()
          .print(
              SnakemakeProfile.of(
                  ofOneUser(tasks, Workload.Kind.SNAKEMAKE), AdviseCommand.directory()));
    }
  }

  private static List<TaskAdvice> ofOneUser(List<TaskAdvice> tasks, Workload.Kind kind) {
    WorkflowAdvice own = new WorkflowAdvice(tasks).only(kind);
    if (own.tasks().isEmpty()) {
      throw new Failure(
          "none of these jobs is of a "
              + kind.noun()
              + ". Look further back with -S, as in -S now-30days.");
    }
    if (own.users() > 1) {
      throw new Failure(
          "these tasks are of several users, and a configuration is for one. Choose with -u.");
    }
    return own.tasks();
  }

  private static void table(List<TaskAdvice> tasks, Format format, Site site) {
    boolean hidesUser = format.isForPeople() && new WorkflowAdvice(tasks).users() <= 1;
    Sheet<TaskAdvice> sheet =
        new Sheet<>(
            TaskAdvice.COLUMNS.stream()
                .filter(column -> !hidesUser || !column.name().equals("user"))
                .toList(),
            format,
            Optional.empty());
    for (TaskAdvice task : tasks) {
      String name = task.label();
      sheet.add(
          format.isForPeople() && name.length() > NAME_WIDTH
              ? sheet.line(
                  task,
                  Map.of("task", Cell.of("..." + name.substring(name.length() - NAME_WIDTH + 3))))
              : sheet.line(task));
    }
    sheet.print(false, Integer.MAX_VALUE, Footer.NONE, site.out());
    if (tasks.isEmpty()) {
      site.log()
          .info(
              "none of these jobs is a workflow's task. Look further back with -S, as in -S"
                  + " now-30days.");
    } else if (format.isForPeople()) {
      site.out().print("\n" + footnotes(tasks));
    }
  }

  private static String footnotes(List<TaskAdvice> tasks) {
    WorkflowAdvice all = new WorkflowAdvice(tasks);
    StringJoiner text = new StringJoiner("\n", "", "\n");
    text.add(
        "Over these runs, the advice would have saved %s GB-hours and %s core-hours."
            .formatted(
                Figures.amount(all.saved(Savings::gigabyteHours)),
                Figures.amount(all.saved(Savings::coreHours))));
    double cost = all.saved(one -> Math.max(0, -one.gigabyteHours()));
    if (cost > 0) {
      text.add(
          "That is after the "
              + Figures.amount(cost)
              + " GB-hours that its rises would have cost.");
    }
    all.recipes()
        .forEach(
            one ->
                text.add(
                    Printable.of(one.getKey() + ": " + String.join(" ", one.getValue().lines()))));
    all.remarks()
        .forEach(
            (remark, names) ->
                text.add(
                    Printable.of(
                        names.getFirst()
                            + (names.size() > 1 ? " and " + (names.size() - 1) + " more" : "")
                            + ": "
                            + remark)));
    tasks.stream()
        .filter(task -> task.workload().kind().isTask() && !task.settings().isEmpty())
        .map(task -> task.workload().kind().name().toLowerCase(Locale.ROOT))
        .distinct()
        .forEach(tool -> text.add("--format " + tool + " writes it as a configuration."));
    return text.toString();
  }
}
