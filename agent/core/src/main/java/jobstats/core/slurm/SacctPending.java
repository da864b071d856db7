package jobstats.core.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.job.Allocation;
import jobstats.core.job.PendingJob;

/** Asks accounting for the jobs that are eligible and still wait. No controller has to be up. */
public final class SacctPending {
  private static final Pattern LINE = Pattern.compile("([^|]+)\\|([^|]*)\\|(\\d{1,18})\\|([^|]*)");
  private static final Pattern RANGE =
      Pattern.compile("[\\[,](\\d{1,9})(?:-(\\d{1,9})(?::([1-9]\\d{0,8}))?)?");

  private SacctPending() {}

  public static void forEach(Slurm slurm, String cluster, Consumer<PendingJob> sink) {
    slurm
        .command(
            "sacct",
            List.of(
                "--noheader",
                "--parsable2",
                "--allocations",
                "--allusers",
                "--clusters=" + cluster,
                "--state=PENDING",
                "--starttime=now",
                "--format=JobID,Partition,Eligible,ReqTRES"))
        .run(
            "",
            in ->
                new BufferedReader(new InputStreamReader(in, UTF_8))
                    .lines()
                    .map(LINE::matcher)
                    .filter(Matcher::matches)
                    .map(SacctPending::job)
                    .forEach(sink));
  }

  private static PendingJob job(Matcher line) {
    return new PendingJob(
        line.group(2),
        Long.parseLong(line.group(3)),
        Allocation.parse(line.group(4), 1),
        tasks(line.group(1)));
  }

  /** {@code 7_[1,4-8:2%2]} has the tasks 1, 4, 6 and 8, of which two may run at once. */
  static long tasks(String label) {
    long tasks = 0;
    for (Matcher range = RANGE.matcher(label); range.find(); ) {
      long first = Long.parseLong(range.group(1));
      long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
      tasks += (last - first) / (range.group(3) == null ? 1 : Long.parseLong(range.group(3))) + 1;
    }
    return Math.max(1, tasks);
  }
}
