package jobstats.insight.workload;

import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.job.JobDetails;

/** Reads a name such as {@code nf-BWA_MEM_(sample7)}, in which each colon has become a _. */
final class NextflowNames {
  /** Nextflow cuts a name off here. */
  private static final int LONGEST = 256;

  private static final Pattern NAME = Pattern.compile("(?s)nf-([\\p{L}\\p{M}\\p{N}_$]+?)(_\\(.*)?");

  private NextflowNames() {}

  /** People also give names such as {@code nf-main} to the job that runs Nextflow itself. */
  static boolean isTask(JobDetails job) {
    String line = job.submission().line();
    Optional<MatchResult> name = parts(job);
    return line.endsWith(".command.run")
        || (name.isPresent()
            && (name.get().group(2) != null
                || !line.contains(" ")
                || name.get().group(1).chars().anyMatch(Character::isUpperCase)));
  }

  /** Empty if the pipeline names its jobs itself, or the process's own name was cut off. */
  static Optional<String> process(JobDetails job) {
    return parts(job)
        .filter(name -> name.group(2) != null || job.name().length() < LONGEST)
        .map(name -> name.group(1));
  }

  private static Optional<MatchResult> parts(JobDetails job) {
    return Optional.of(job.name())
        .filter(name -> name.startsWith("nf-"))
        .map(NAME::matcher)
        .filter(Matcher::matches)
        .map(Matcher::toMatchResult);
  }
}
