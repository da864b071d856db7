package jobstats.insight.workload;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.accounting.Detail;
import jobstats.core.config.Config;
import jobstats.core.fault.Log;
import jobstats.core.job.JobDetails;
import jobstats.core.job.Submission;

/** Decides which runs belong together. It needs a job's {@link #DETAILS}. */
public final class Workloads {
  public static final Set<Detail> DETAILS = Set.of(Detail.OWNER, Detail.USER_ID, Detail.SUBMISSION);

  public static final Workloads BUILT_IN = new Workloads();

  /**
   * The names that Slurm gives jobs without a script of their own, and that say nothing of the
   * work.
   */
  private static final Set<String> COMMON =
      Set.of("", "wrap", "sbatch", "bash", "sh", "interactive", "allocation", "no-shell");

  private static final Pattern NEXTFLOW = Pattern.compile("nf-([^(]+?)(?:_\\(.*)?", Pattern.DOTALL);
  private static final Pattern SNAKEMAKE =
      Pattern.compile(" --comment[ =]rule_(\\w+?)(?:_wildcards_| |$)");

  private Workloads() {}

  /** With the patterns of the site's {@code workloads} section. */
  public static Workloads of(Config config, Log log) {
    return BUILT_IN;
  }

  /** Empty where nothing tells, so that the job is pooled with no other. */
  public Optional<Workload> of(JobDetails job) {
    Submission submission = job.submission();
    long uid = submission.uid();
    Matcher process = NEXTFLOW.matcher(job.name());
    if (process.matches()) {
      return Optional.of(new Workload(uid, Workload.Kind.NEXTFLOW, process.group(1)));
    }
    Matcher rule = SNAKEMAKE.matcher(submission.line());
    if (rule.find()) {
      return Optional.of(new Workload(uid, Workload.Kind.SNAKEMAKE, rule.group(1)));
    }
    if (job.name().equals("submitit")) {
      return Optional.of(new Workload(uid, Workload.Kind.SUBMITIT, submission.directory()))
          .filter(program -> !program.name().isEmpty());
    }
    return Optional.of(new Workload(uid, Workload.Kind.SCRIPT, job.name()))
        .filter(script -> !COMMON.contains(script.name()));
  }
}
