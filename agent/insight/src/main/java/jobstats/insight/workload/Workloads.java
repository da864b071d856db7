package jobstats.insight.workload;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jobstats.core.accounting.Detail;
import jobstats.core.config.Config;
import jobstats.core.config.Setting;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Ending;
import jobstats.core.job.JobDetails;
import jobstats.core.job.Submission;

/** Decides which runs belong together. It needs a job's {@link #DETAILS}. */
public final class Workloads {
  public static final Set<Detail> DETAILS = Set.of(Detail.OWNER, Detail.USER_ID, Detail.SUBMISSION);
  public static final Workloads BUILT_IN = new Workloads(List.of());

  /**
   * The names that Slurm gives jobs without a script of their own, and that say nothing of the
   * work.
   */
  private static final Set<String> COMMON =
      Set.of("", "wrap", "sbatch", "bash", "sh", "interactive", "allocation", "no-shell");

  private static final int MOST_PATTERNS = 100;

  /** A user chooses the name, and with it how long a site's pattern takes. */
  private static final int LONGEST_MATCHED = 256;

  private final List<Pattern> patterns;

  private Workloads(List<Pattern> patterns) {
    this.patterns = patterns;
  }

  /**
   * With the patterns of the site's {@code workloads} section; a {@link Failure} if it is broken.
   */
  public static Workloads of(Config config) {
    Setting patterns = config.root().get("workloads").withKeys("patterns").get("patterns");
    if (patterns.items().size() > MOST_PATTERNS) {
      throw patterns.error("has more than " + MOST_PATTERNS + " patterns");
    }
    return new Workloads(patterns.items().stream().map(Workloads::pattern).toList());
  }

  /** The same, but an administrator's slip must not cost every user their report. */
  public static Workloads of(Config config, Log log) {
    try {
      return of(config);
    } catch (Failure e) {
      log.warn(Failure.reason(e) + "\nGoing on without the site's patterns.");
      return BUILT_IN;
    }
  }

  /** Empty where nothing tells, so that the job is pooled with no other. */
  public Optional<Workload> of(JobDetails job) {
    Optional<Workload> own =
        switch (Launcher.toolOf(job)) {
          case NEXTFLOW -> named(job, Workload.Kind.NEXTFLOW, NextflowNames.process(job));
          case SNAKEMAKE ->
              SnakemakeNames.rule(job)
                  .map(
                      rule ->
                          new Workload(
                              job.submission().uid(),
                              Workload.Kind.SNAKEMAKE,
                              rule,
                              SnakemakeNames.workflow(job)));
          case SUBMITIT ->
              job.name().equals("submitit")
                  ? byDirectory(job, Workload.Kind.SUBMITIT)
                  : byName(job);
          case DASK -> byDirectory(job, Workload.Kind.DASK);
          case SESSION, SCRIPT -> byName(job);
        };
    return own.filter(workload -> workload.kind().isTask())
        .or(() -> named(job, Workload.Kind.PATTERN, matched(job.name())))
        .or(() -> own);
  }

  /** Whether jobs that share {@code name} need not be runs of one script. */
  public static boolean tellsNothing(String name) {
    return COMMON.contains(name) || SnakemakeNames.hasRunId(name);
  }

  /** Tests whether {@code name} is a workload's own, or that of a job which would belong to it. */
  public Predicate<Workload> called(String name) {
    Submission unknown = new Submission(0, 0, 0, "", "", 0);
    Optional<Workload> meant =
        of(
            new JobDetails(
                "",
                "",
                name,
                "",
                "",
                OptionalLong.empty(),
                OptionalDouble.empty(),
                unknown,
                Ending.UNKNOWN));
    // Nextflow prints a task as A:B (tag).
    String process = name.split(" \\(", 2)[0].replace(':', '_');
    return workload ->
        workload.name().equals(name)
            || (workload.kind() == Workload.Kind.NEXTFLOW && workload.name().equals(process))
            || (workload.kind() == Workload.Kind.SNAKEMAKE
                && name.equals("rule_" + workload.name()))
            || meant
                .filter(one -> one.kind() == workload.kind() && one.name().equals(workload.name()))
                .isPresent();
  }

  /** What the groups of the first pattern that fits have taken. */
  private Optional<String> matched(String name) {
    for (Pattern pattern : patterns) {
      Matcher match = pattern.matcher(name);
      if (name.length() <= LONGEST_MATCHED && match.matches()) {
        return Optional.of(
            IntStream.rangeClosed(1, match.groupCount())
                .mapToObj(match::group)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" ")));
      }
    }
    return Optional.empty();
  }

  private static Optional<Workload> byName(JobDetails job) {
    return named(
        job, Workload.Kind.SCRIPT, Optional.of(job.name()).filter(name -> !tellsNothing(name)));
  }

  private static Optional<Workload> byDirectory(JobDetails job, Workload.Kind kind) {
    return named(job, kind, Optional.of(job.submission().directory()));
  }

  private static Optional<Workload> named(
      JobDetails job, Workload.Kind kind, Optional<String> name) {
    return name.filter(text -> !text.isEmpty())
        .map(text -> new Workload(job.submission().uid(), kind, text));
  }

  private static Pattern pattern(Setting setting) {
    try {
      Pattern pattern = Pattern.compile(setting.text());
      if (pattern.matcher("").groupCount() == 0) {
        throw setting.error("needs a (group) around the part of the name that stays the same");
      }
      return pattern;
    } catch (PatternSyntaxException e) {
      throw setting.error("is not a regular expression: " + e.getDescription());
    }
  }
}
