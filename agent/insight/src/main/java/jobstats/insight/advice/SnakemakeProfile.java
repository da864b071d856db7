package jobstats.insight.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.job.Submission;
import jobstats.insight.workload.SnakemakeWorkflows;
import jobstats.insight.workload.Workload;

/** Spells advice as a profile's {@code config.yaml}, in lists, which Snakemake 7 reads too. */
public final class SnakemakeProfile {
  private static final String HEAD =
      "# From `jobstats advise --workflow`. Save it as DIR/config.yaml, and give `snakemake`"
          + " --profile DIR.\n";

  private static final String RETRY = "retries: 3";
  private static final String RETRIES =
      "# A job that fails is tried again with twice the memory and time.\n" + RETRY + "\n";
  private static final String NO_RETRIES =
      """
      # These jobs came from Snakemake 7, which takes only plain numbers here. Later releases get
      # mem_mb=N * 2 ** (attempt - 1), which doubles the request on a retry.
      """;

  private SnakemakeProfile() {}

  /** For those of the tasks that are Snakemake's, and of its workflows for the last to run. */
  public static String of(List<TaskAdvice> tasks) {
    return of(tasks, Optional.empty());
  }

  /** The same, but a workflow that ran in {@code directory} comes first. */
  public static String of(List<TaskAdvice> tasks, Optional<String> directory) {
    Optional<String> chosen =
        SnakemakeWorkflows.choose(
            tasks.stream().collect(Collectors.toMap(TaskAdvice::workload, TaskAdvice::latest)),
            directory);
    List<TaskAdvice> rules =
        tasks.stream()
            .filter(task -> task.workload().kind() == Workload.Kind.SNAKEMAKE)
            .filter(task -> chosen.map(task.workload().workflow()::equals).orElse(true))
            .toList();
    boolean doubles = takesExpressions(rules);
    List<String> lines = lines(rules, doubles);
    // Snakemake refuses a file that holds no mapping.
    return HEAD
        + chosen.map(workflow -> "# " + SnakemakeWorkflows.words(workflow) + "\n").orElse("")
        + (lines.isEmpty() ? "{}" : (doubles ? RETRIES : NO_RETRIES) + String.join("\n", lines))
        + "\n";
  }

  static List<String> lines(TaskAdvice rule) {
    boolean doubles = takesExpressions(List.of(rule));
    return Stream.concat(
            Stream.of(RETRY).filter(_ -> doubles), lines(List.of(rule), doubles).stream())
        .toList();
  }

  /** Only the Slurm plugin, which needs Snakemake 8, writes a comment. The last job decides. */
  private static boolean takesExpressions(List<TaskAdvice> rules) {
    return rules.stream()
        .map(rule -> rule.latest().submission())
        .max(Comparator.comparingLong(Submission::time))
        .filter(last -> last.line().contains(" --comment"))
        .isPresent();
  }

  private static List<String> lines(List<TaskAdvice> rules, boolean doubles) {
    List<String> threads = new ArrayList<>(List.of("set-threads:"));
    List<String> resources = new ArrayList<>(List.of("set-resources:"));

    for (TaskAdvice rule : rules) {
      TaskSettings settings = rule.settings();
      // A rule's name has only letters, digits, _, dots and hyphens.
      String item = "  - \"" + rule.workload().name();
      settings.cpus().ifPresent(cpus -> threads.add(item + "=" + cpus + "\""));
      settings
          .mebibytes()
          .ifPresent(size -> resources.add(item + memory(rule, size, doubles) + "\""));
      settings
          .minutes()
          .ifPresent(
              minutes ->
                  resources.add(
                      item
                          + ":runtime="
                          + amount(minutes, rule.advice().ceiling().get().seconds() / 60, doubles)
                          + "\""));
      settings
          .partition()
          .ifPresent(name -> resources.add(item + ":slurm_partition=" + name + "\""));
    }
    return Stream.of(threads, resources)
        .filter(list -> list.size() > 1)
        .flatMap(List::stream)
        .toList();
  }

  /** Where a rule has both, the memory by the core wins. */
  private static String memory(TaskAdvice rule, long mebibytes, boolean doubles) {
    long most = (long) rule.advice().ceiling().get().bytes() >> 20;
    int cpus = rule.advice().advised().cpus();
    return rule.latest().submission().line().contains(" --mem-per-cpu")
        ? ":mem_mb_per_cpu=" + amount(Math.ceilDiv(mebibytes, cpus), most / cpus, doubles)
        : ":mem_mb=" + amount(mebibytes, most, doubles);
  }

  /** sbatch refuses more than {@code most}, which is 0 if it is not known. */
  private static String amount(long first, long most, boolean doubles) {
    if (!doubles) {
      return Long.toString(first);
    }
    String value = first + " * 2 ** (attempt - 1)";
    return most == 0 ? value : "min(" + value + ", " + Math.max(first, most) + ")";
  }
}
