package jobstats.cli.compare;

import java.io.PrintStream;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.NamedJobs;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.core.json.JsonWriter;
import jobstats.insight.compare.ComparedRun;
import jobstats.insight.compare.Contrast;
import jobstats.insight.compare.Neighbour;
import jobstats.insight.compare.RunComparer;
import jobstats.insight.compare.RunComparison;
import jobstats.insight.table.Column;
import jobstats.insight.table.Sheet;
import jobstats.insight.table.TableFormat;

/** {@code jobstats compare}: what differs between a run and others. */
public final class CompareCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Say why a job was slower or faster: compare it with earlier runs of the same script,"
                + " or with another job.")
        .words(
            "JOBID",
            "1..2",
            "The run, such as 4711 or 4711_3, and perhaps the job to compare it with.")
        .cluster()
        .flag("Print JSON.", "-j", "--json")
        .examples(
            "jobstats compare 4711       beside the last runs of its workload",
            "jobstats compare 4711 4302  beside last week's run");
  }

  @Override
  public boolean run(Options options, Site site) {
    List<JobId> ids = options.jobIds();
    if (ids.size() > 2) {
      throw new WrongUse("give one job id or two, not " + ids.size());
    }
    Optional<String> cluster = site.cluster(options);
    JobRepository source = site.jobs(cluster);
    List<Attempt> jobs;
    try (NamedJobs named = source.named(ids, RunComparer.DETAILS)) {
      jobs = ids.stream().map(id -> lastAttempt(named, id)).toList();
    }
    if (jobs.size() == 2 && jobs.getFirst().job().sameAttempt(jobs.getLast().job())) {
      throw new WrongUse(
          "both ids name job "
              + jobs.getFirst().job().label()
              + ". Give one id alone to compare it with its earlier runs.");
    }
    RunComparer comparer =
        new RunComparer(source, site.assessments(), site.diagnoses(cluster), site.seesAllJobs());
    RunComparison comparison =
        jobs.size() == 1
            ? comparer.withEarlierRuns(jobs.getFirst())
            : comparer.with(jobs.getFirst(), jobs.getLast());
    if (options.has("--json")) {
      site.out().println(JsonWriter.indented(comparison.json(ZoneId.systemDefault())));
    } else {
      print(comparison, site.out());
    }
    return true;
  }

  private static Attempt lastAttempt(NamedJobs named, JobId id) {
    if (named.hasParts(id)) {
      throw new Failure(
          named.isArray(id)
              ? "job %1$s is an array. Name one of its tasks, as in %1$s_1.".formatted(id)
              : "job %1$s has several components. Name one, as in %1$s+0.".formatted(id));
    }
    return named.attempts(id).getLast();
  }

  private static void print(RunComparison comparison, PrintStream out) {
    out.println(Printable.of(comparison.headline()));
    section(
        "What differs", comparison.differences().stream().map(Contrast::sentence).toList(), out);
    section("Remarks", comparison.remarks(), out);
    table("Side by side", comparison.factColumns(), comparison.facts(), out);
    table("Neighbours", Neighbour.columns(), comparison.neighbours(), out);
    table("Runs", ComparedRun.columns(ZoneId.systemDefault()), comparison.all(), out);
  }

  private static void section(String title, List<String> sentences, PrintStream out) {
    if (!sentences.isEmpty()) {
      out.println("\n" + title);
      sentences.forEach(sentence -> out.println("  * " + Printable.of(sentence)));
    }
  }

  private static <T> void table(
      String title, List<Column<T>> columns, List<T> rows, PrintStream out) {
    if (!rows.isEmpty()) {
      out.println("\n" + title);
      Sheet.print(columns, rows.stream(), new TableFormat(), out);
    }
  }
}
