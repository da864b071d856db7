package jobstats.insight.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import jobstats.insight.workload.Workload;

/** Spells advice as a file for Nextflow's {@code -c}. */
public final class NextflowConfig {
  private static final String HEAD =
      """
      // From `jobstats advise --workflow`. Give it to `nextflow run` with -c.
      // A task that is killed for memory or time is tried again with twice as much.
      process {
          errorStrategy = { task.exitStatus in 130..145 || task.exitStatus == Integer.MAX_VALUE ? 'retry' : 'finish' }
          maxRetries = 3
      """;

  private NextflowConfig() {}

  /** For those of the tasks that are Nextflow's. */
  public static String of(List<TaskAdvice> tasks) {
    return tasks.stream()
        .filter(
            task -> task.workload().kind() == Workload.Kind.NEXTFLOW && !task.settings().isEmpty())
        .map(task -> "\n" + String.join("\n", block(task)).indent(4))
        .collect(Collectors.joining("", HEAD, "}\n"));
  }

  static List<String> lines(TaskAdvice task) {
    return ("process {\n" + String.join("\n", block(task)).indent(4) + "}").lines().toList();
  }

  private static List<String> block(TaskAdvice task) {
    TaskSettings settings = task.settings();
    List<String> lines = new ArrayList<>();
    // The name has only word characters, and each _ may have been the colon of a subworkflow.
    lines.add("withName: '" + task.workload().name().replace("_", "[_:]") + "' {");
    settings.cpus().ifPresent(cpus -> lines.add("    cpus = " + cpus));
    settings
        .mebibytes()
        .ifPresent(
            size ->
                lines.add(
                    doubled("memory", size % 1024 == 0 ? size / 1024 + ".GB" : size + ".MB")));
    settings.minutes().ifPresent(minutes -> lines.add(doubled("time", minutes + ".min")));
    settings.partition().ifPresent(name -> lines.add("    queue = '" + name + "'"));
    lines.add("}");
    return lines;
  }

  private static String doubled(String directive, String amount) {
    return "    " + directive + " = { " + amount + " * (2 ** (task.attempt - 1)) }";
  }
}
