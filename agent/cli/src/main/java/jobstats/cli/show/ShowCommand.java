package jobstats.cli.show;

import java.util.List;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.Usage;
import jobstats.core.job.JobId;

/** {@code jobstats ID...}: what jobs used. */
public final class ShowCommand implements Subcommand {
  @Override
  public String name() {
    return "jobstats";
  }

  @Override
  public void describe(Usage usage) {
    usage
        .summary("Show what Slurm jobs really used of their CPUs, memory and GPUs.")
        .words(
            "JOBID",
            "1..*",
            "A job such as 4711, an array task such as 4711_3, or a component such as 4711+1.")
        .cluster()
        .flag("Print the summary as JSON.", "-j", "--json")
        .flag("Print the summary as it is stored, without JS1:.", "-b", "--base64")
        .flag("Ask Prometheus even if a summary is stored.", "-f", "--force")
        .flag("Send messages to syslog too.", "-S", "--syslog")
        .examples(
            "jobstats 4711 -j                  a finished or running job, as JSON",
            "jobstats 4711_3 4711_4 -j -c gpu  two array tasks on another cluster",
            "jobstats 4711 -b -f               computed afresh, in the stored form");
  }

  @Override
  public boolean run(Options options, Site site) {
    List<JobId> ids = options.jobIds();
    return new RawSummaries(
            site,
            site.cluster(options),
            options.has("--force"),
            !options.has("--json") && options.has("--base64"))
        .print(ids);
  }
}
