package jobstats.core.job;

import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/**
 * Whose a job is, and what it asked for. Its texts are the user's own, unescaped, and empty where
 * unknown.
 *
 * @param timeLimit in seconds; empty if there is none, or if it is the partition's
 * @param requestedMemory in bytes, over all nodes
 */
public record JobDetails(
    String user,
    String account,
    String name,
    String partition,
    String qos,
    OptionalLong timeLimit,
    OptionalDouble requestedMemory,
    Submission submission,
    Ending ending) {
  /** The names of notebooks and editors, also as a script's file. */
  private static final Pattern SESSION =
      Pattern.compile(
          "(?i)(?:(?:run|start|launch|submit|my)[-_]?)?(?:jupyter(?:[-_"
              + " ]?(?:lab|notebook|server))?|(?:spawner-)?jupyterhub(?:-.*)?"
              + "|rstudio(?:[-_]server)?|code-server|vscode|sinteractive)(?:[-_](?:job|session|cpu|gpu))?"
              + "(?:\\.(?:sh|sbatch|slurm|job))?");

  /** A limit as Slurm keeps it, where huge numbers stand for none. */
  public static OptionalLong limitOf(long minutes) {
    return minutes > 0 && minutes < Integer.MAX_VALUE
        ? OptionalLong.of(minutes * 60)
        : OptionalLong.empty();
  }

  /** Its {@code user}, {@code account} or {@code partition}. */
  public String get(String name) {
    return switch (name) {
      case "user" -> user;
      case "account" -> account;
      case "partition" -> partition;
      default -> throw new IllegalArgumentException(name);
    };
  }

  /**
   * Whether somebody was probably meant to sit at it. Its owner chooses the name, so grant nothing
   * by this.
   */
  public boolean isInteractive() {
    return submission.isInteractive()
        || (name.equals("interactive") && !submission.program().equals("sbatch"))
        || name.contains("sys/dashboard/")
        || SESSION.matcher(name).matches();
  }

  JobDetails eligibleAt(long time) {
    Submission first =
        new Submission(
            submission.uid(),
            submission.time(),
            time,
            submission.line(),
            submission.directory(),
            submission.cpus());
    return new JobDetails(
        user, account, name, partition, qos, timeLimit, requestedMemory, first, ending);
  }

  public JobDetails named(String owner, String qosName) {
    return new JobDetails(
        owner, account, name, partition, qosName, timeLimit, requestedMemory, submission, ending);
  }
}
