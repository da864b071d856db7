package jobstats.insight.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import jobstats.insight.workload.Workload;

/** Spells advice as a file for Nextflow's {@code -c}. */
public final class NextflowConfig {
  private static final String HEAD =
      """
      // From `jobstats advise --workflow`. Give it to `nextflow run` with -c.
      // A task that is killed for memory or time is tried again with twice as much.
      """;

  private static final String OPENING =
      """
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
        .collect(Collectors.joining("", HEAD + OPENING, "}\n"));
  }

  static List<String> lines(TaskAdvice task) {
    return (OPENING + String.join("\n", block(task)).indent(4) + "}").lines().toList();
  }

  private static List<String> block(TaskAdvice task) {
    TaskSettings settings = task.settings();
    List<String> lines = new ArrayList<>();
    // The name has only letters, digits, $ and _, and each _ may have been the colon of a
    // subworkflow.
    lines.add(
        "withName: '" + task.workload().name().replace("_", "[_:]").replace("$", "[$]") + "' {");
    settings.cpus().ifPresent(cpus -> lines.add("    cpus = " + cpus));
    ResourceRequest ceiling = task.advice().ceiling().get();
    settings
        .mebibytes()
        .ifPresent(
            size ->
                lines.add(
                    doubled("memory", size, (long) ceiling.bytes() >> 20, NextflowConfig::size)));
    settings
        .minutes()
        .ifPresent(
            minutes ->
                lines.add(
                    doubled("time", minutes, ceiling.seconds() / 60, count -> count + ".min")));
    settings.partition().ifPresent(name -> lines.add("    queue = '" + name + "'"));
    lines.add("}");
    return lines;
  }

  private static String size(long mebibytes) {
    return mebibytes % 1024 == 0 ? mebibytes / 1024 + ".GB" : mebibytes + ".MB";
  }

  /** sbatch refuses more than {@code most}, which is 0 if it is not known. */
  private static String doubled(
      String directive, long first, long most, LongFunction<String> spelling) {
    String value = spelling.apply(first) + " * (2 ** (task.attempt - 1))";
    return "    %s = { %s }"
        .formatted(
            directive,
            most == 0
                ? value
                : "[" + value + ", " + spelling.apply(Math.max(first, most)) + "].min()");
  }
}
