package jobstats.cli.show;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.report.ReportStyle;
import jobstats.cli.report.Reports;
import jobstats.core.job.JobId;
import jobstats.core.posix.Terminal;
import jobstats.insight.assessment.Effort;

/** {@code jobstats ID...}: what jobs used. */
public final class ShowCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary("Show what Slurm jobs really used of their CPUs, memory and GPUs.")
        .words(
            "JOBID",
            "0..*",
            "A job such as 4711, an array task such as 4711_3, or a component such as 4711+1."
                + " Without one, or as `last`, it is your latest job.")
        .cluster()
        .flag("Print the summary as JSON.", "-j", "--json")
        .flag("Print the summary as it is stored, without JS1:.", "-b", "--base64")
        .flag("Ask Prometheus even if a summary is stored.", "-f", "--force")
        .flag("Add a sparkline for each resource, while Prometheus has the samples.", "--timeline")
        .flag(
            "Add the steps, programs, I/O and other memory, also of a healthy job.",
            "--details",
            "--steps")
        .flag("List every node and GPU, however many there are.", "--all-nodes")
        .flag("List every task and note of an array, however many.", "--all-tasks")
        .flag("Add the batch script.", "-B", "--batch-script")
        .flag("Use no colour.", "-n", "--no-color")
        .flag("Send messages to syslog too.", "-S", "--syslog")
        .examples(
            "jobstats                          the report of your latest job",
            "jobstats 4711                     the report of a job, or of a whole array",
            "jobstats 4711 --timeline          and when it was busy",
            "jobstats 4711 --details           and its steps, programs and I/O",
            "jobstats 4711 -j                  a finished or running job, as JSON",
            "jobstats 4711_3 4711_4 -j -c gpu  two array tasks on another cluster",
            "jobstats 4711 -b -f               computed afresh, in the stored form");
  }

  @Override
  public boolean run(Options options, Site site) {
    List<JobId> ids =
        options.words().isEmpty() || options.words().equals(List.of("last"))
            ? List.of(LatestJob.of(site.jobs(site.cluster(options)), site.clock().instant()))
            : options.jobIds();
    if (!options.has("--json") && !options.has("--base64")) {
      return report(ids, options, site);
    }
    return new RawSummaries(
            site, site.cluster(options), options.has("--force"), !options.has("--json"))
        .print(ids);
  }

  private static boolean report(List<JobId> ids, Options options, Site site) {
    ReportStyle style =
        new ReportStyle(
            !options.has("--no-color") && Terminal.showsColour(),
            Terminal.showsUnicode(),
            options.has("--all-nodes"),
            options.has("--all-tasks"),
            options.has("--details"),
            options.has("--timeline"),
            options.has("--batch-script"),
            ZoneId.systemDefault());
    Map<JobId, String> texts =
        new Reports(site, site.cluster(options), style)
            .of(ids, options.has("--force") ? Effort.FRESH : Effort.MEASURE);
    site.out().print(String.join("\n", texts.values()));
    return texts.keySet().containsAll(ids);
  }
}
