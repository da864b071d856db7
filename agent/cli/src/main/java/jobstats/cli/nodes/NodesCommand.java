package jobstats.cli.nodes;

import java.io.PrintStream;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.FormatOption;
import jobstats.cli.command.Options;
import jobstats.cli.command.PastSpan;
import jobstats.cli.command.SacctProgress;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.core.fault.Printable;
import jobstats.core.json.JsonWriter;
import jobstats.insight.nodes.NodeDescription;
import jobstats.insight.nodes.NodeReport;
import jobstats.insight.nodes.NodeRuns;
import jobstats.insight.nodes.SuspectNode;
import jobstats.insight.nodes.SuspectSearch;
import jobstats.insight.table.Format;
import jobstats.insight.table.JsonFormat;
import jobstats.insight.table.Sheet;

/** {@code jobstats nodes}: the nodes and GPUs on which jobs fare worse than elsewhere. */
public final class NodesCommand implements Subcommand {

  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Name the nodes and GPUs on which several users' workloads ran slower, or failed more,"
                + " than the same workloads elsewhere. It needs everyone's jobs.")
        .option(
            "TIME",
            "Only jobs that started at or after this time. The default is 30 days before the end.",
            "-S",
            "--starttime")
        .option(
            "TIME",
            "Only jobs that started before this time. The default is now.",
            "-E",
            "--endtime")
        .cluster();
    FormatOption.describe(help)
        .examples("jobstats nodes", "jobstats nodes -S now-7days --format json");
  }

  @Override
  public boolean run(Options options, Site site) {
    Format format = FormatOption.chosen(options);
    PastSpan span = PastSpan.of(options, site.clock().instant(), Duration.ofDays(30));
    Optional<String> cluster = site.cluster(options);
    site.requireAllJobs("Comparing nodes");
    NodeReport report =
        SuspectSearch.of(
            read(new NodeRuns(span.from(), span.until()), site, cluster),
            NodeDescription.ask(site.slurm(), cluster, site.log()),
            ZoneId.systemDefault());
    print(report, format, site.out());
    report.notes().forEach(note -> site.log().info(Printable.of(note)));
    return true;
  }

  private static NodeRuns read(NodeRuns runs, Site site, Optional<String> cluster) {
    try (SacctProgress progress = new SacctProgress(site.clock())) {
      return runs.read(
          site.jobs(cluster),
          site.assessments(),
          site.diagnoses(cluster).workloads(),
          progress::show);
    }
  }

  private static void print(NodeReport report, Format format, PrintStream out) {
    if (format instanceof JsonFormat) {
      out.println(JsonWriter.indented(report.json()));
    } else if (format.isForPeople() && report.suspects().isEmpty()) {
      out.println(NodeReport.noneFound());
    } else {
      Sheet.print(NodeReport.columns(), report.suspects().stream(), format, out);
    }
    if (format.isForPeople()) {
      for (SuspectNode suspect : report.suspects()) {
        out.println("\n" + Printable.of(suspect.part().words()));
        suspect.reasons().forEach(reason -> out.println("  " + Printable.of(reason)));
      }
    }
  }
}
