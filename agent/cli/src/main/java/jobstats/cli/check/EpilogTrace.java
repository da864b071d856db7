package jobstats.cli.check;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.slurm.Slurm;

/**
 * Whether the epilog ran under slurmctld's present settings. Each run changes the spool directory,
 * whose time is held against the end of the last job that slurmctld remembers.
 */
sealed interface EpilogTrace {
  /**
   * It ran, last at about this time.
   *
   * @param afterJob whether that follows the end of a job which slurmctld still remembers
   */
  record Ran(long time, boolean afterJob) implements EpilogTrace {}

  /** This job ended, and the spool has not changed since. */
  record Missed(long job, long end) implements EpilogTrace {}

  /** No job is known to have ended. */
  record Untried() implements EpilogTrace {}

  Pattern ENDED_ON_NODES = Pattern.compile("(\\d{1,10}) (\\d{1,18}) \\S+");

  /**
   * Looks at the controller's jobs and at the spool.
   *
   * @param since when those settings came into force
   */
  static EpilogTrace find(Slurm slurm, Path spool, long since) {
    // A job is COMPLETING until its epilog has returned, so these have had their turn.
    Optional<Missed> last =
        slurm
            .command("squeue", List.of("--local", "-a", "-h", "-t", "CD,F,TO,CA", "-o", "%A %e %N"))
            .run()
            .lines()
            .map(line -> ENDED_ON_NODES.matcher(line.strip()))
            .filter(Matcher::matches)
            .map(job -> new Missed(Long.parseLong(job.group(1)), Long.parseLong(job.group(2))))
            .filter(job -> job.end() > since)
            .max(Comparator.comparingLong(Missed::end));
    try {
      BasicFileAttributes times = Files.readAttributes(spool, BasicFileAttributes.class);
      long changed = times.lastModifiedTime().toInstant().getEpochSecond();
      // A file's clock is coarser than Slurm's, and can be just behind.
      if (last.isPresent() && changed < last.get().end() - 1) {
        return last.get();
      }
      return changed > since && !isNew(spool, times)
          ? new Ran(changed, last.isPresent())
          : new Untried();
    } catch (IOException _) {
      // The spool's own check says what is wrong with it.
      return new Untried();
    }
  }

  /** Where a file system keeps no time of birth, Java gives that of the last change. */
  private static boolean isNew(Path spool, BasicFileAttributes times) throws IOException {
    BasicFileAttributes parent =
        Files.readAttributes(spool.resolve(".."), BasicFileAttributes.class);
    return times.creationTime().equals(times.lastModifiedTime())
        && !parent.creationTime().equals(parent.lastModifiedTime());
  }
}
