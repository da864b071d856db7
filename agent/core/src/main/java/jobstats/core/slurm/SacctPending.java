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
import jobstats.core.job.TaskLabel;

/** Asks accounting for the jobs that are eligible and still wait. No controller has to be up. */
public final class SacctPending {
  private static final Pattern LINE = Pattern.compile("([^|]+)\\|([^|]*)\\|(\\d{1,18})\\|([^|]*)");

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
        new TaskLabel(line.group(1)).count());
  }
}
