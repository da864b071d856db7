package jobstats.insight.workload;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.job.JobDetails;

/** Finds a Snakemake job's rule, which its releases and executors leave in different places. */
final class SnakemakeNames {
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private static final String RULE = "([\\p{L}\\p{M}\\p{N}_.-]{1,200}?)";

  /** The Slurm plugin's comment, the log of Snakemake 7's --slurm, and the script of --cluster. */
  private static final List<Pattern> PLACES =
      List.of(
          Pattern.compile(" --comment[ =]['\"]?rule_" + RULE + "(?:_wildcards_|['\" ]|$)"),
          Pattern.compile("slurm_logs/rule_" + RULE + "/"),
          Pattern.compile("snakejob\\." + RULE + "\\.\\d+\\.sh"));

  /** In the command that a job wraps, with the quotes that Snakemake gave it. */
  private static final Pattern SNAKEFILE =
      Pattern.compile(" --snakefile[ =](?:'([^']+)'|\"([^\"]+)\"|(\\S+))");

  /** Of a command, the options that tell come first. */
  private static final int HEAD = 4096;

  private SnakemakeNames() {}

  /** Such a name stands for one run of a workflow, with all its rules. */
  static boolean hasRunId(String name) {
    return name.length() >= 36 && UUID.matcher(name).find();
  }

  static boolean isTask(JobDetails job) {
    String line = job.submission().line();
    return job.name().startsWith("snakejob.")
        || line.contains("/snakejob.")
        || line.contains(".snakemake/slurm_logs/")
        || (hasRunId(job.name())
            && (line.isEmpty() || line.contains("rule_") || line.contains("snakemake")));
  }

  /** Empty for a group, whose size follows from however many jobs it was given. */
  static Optional<String> rule(JobDetails job) {
    String line = job.submission().line();
    int wrap = line.indexOf(" --wrap");
    String text =
        job.name() + " " + line.substring(0, Math.min(HEAD, wrap < 0 ? line.length() : wrap));
    return PLACES.stream()
        .map(place -> place.matcher(text))
        .filter(Matcher::find)
        .map(found -> found.group(1))
        .findFirst()
        // A group's comment looks like a rule's. Its log does not.
        .filter(rule -> !text.contains("/group_" + rule + "/"));
  }

  /**
   * What tells one workflow from another with a rule of the same name: the Snakefile where the
   * command names it, and else the directory in which Snakemake ran.
   */
  static String workflow(JobDetails job) {
    String line = job.submission().line();
    String directory = job.submission().directory();
    int option = line.indexOf(" --snakefile");
    Matcher named = SNAKEFILE.matcher(line);
    if (option < 0 || !named.find(option)) {
      return directory;
    }
    String file =
        Stream.of(named.group(1), named.group(2), named.group(3))
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    return file.startsWith("/") ? file : directory + "/" + file;
  }
}
