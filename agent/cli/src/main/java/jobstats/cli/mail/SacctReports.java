package jobstats.cli.mail;

import com.sun.net.httpserver.Request;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.cli.command.Site;
import jobstats.cli.report.ReportStyle;
import jobstats.cli.report.Reports;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobRecord;
import jobstats.core.config.Config;
import jobstats.core.config.StoreConfig;
import jobstats.core.fault.Log;
import jobstats.core.job.ClusterName;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.slurm.QueueQueries;
import jobstats.core.store.CommentStore;
import jobstats.insight.assessment.Effort;
import jobstats.insight.assessment.SummaryLookup;
import jobstats.insight.mail.Letter;
import jobstats.insight.mail.Notice;

/** Makes the reports that {@code jobstats ID} would, once accounting has the jobs' summaries. */
final class SacctReports implements ReportSource {

  /** How far a job is, or all tasks of an array. */
  private record Progress(
      String user, String label, boolean started, boolean ended, boolean summarised) {
    Progress and(Progress later) {
      return new Progress(
          later.user,
          label,
          started || later.started,
          ended && later.ended,
          summarised && later.summarised);
    }
  }

  private final Site site;

  SacctReports(Config config, InstantSource clock, Log log) {
    site =
        new Site(
            config.file(),
            InputStream.nullInputStream(),
            new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8),
            log,
            clock);
  }

  @Override
  public Map<Request, Letter> ready(String clusterName, List<Request> requests) {
    Optional<String> cluster =
        Optional.of(clusterName).filter(name -> !name.isEmpty()).map(ClusterName::checked);
    Map<Request, Letter> letters = new HashMap<>();
    Map<Request, JobId> wanted = new HashMap<>();
    Set<JobId> ids =
        requests.stream()
            .flatMap(request -> request.notice().job().stream())
            .collect(Collectors.toSet());
    try (site;
        JobList jobs = site.jobs(cluster).named(ids, Set.of(Detail.SUMMARY, Detail.OWNER))) {
      Map<String, Progress> progress = new HashMap<>();
      Set<String> labels = new HashSet<>();
      jobs.forEach(
          job -> {
            note(job, ids, progress);
            labels.add(job.label());
          });
      for (Request request : requests) {
        Notice notice = request.notice();
        JobId id = notice.job().orElseThrow();
        Progress own = progress.get(id + (notice.wholeArray() ? "_" : ""));
        if (own == null || !notice.mayConcern(own.user())) {
          continue;
        }
        boolean due = own.started() && (request.overdue() || own.summarised());
        if (due && (!notice.wholeArray() || labels.containsAll(tasksThatRan(id, cluster)))) {
          // An array's last task has the array's number, so a task goes by its label.
          wanted.put(request, notice.wholeArray() ? id : new JobId(own.label()));
        } else if (!own.started() && own.ended()) {
          letters.put(request, Letter.plain(notice));
        }
      }
      if (!wanted.isEmpty()) {
        Map<JobId, String> texts =
            new Reports(site, cluster, ReportStyle.plain())
                .of(List.copyOf(wanted.values()), Effort.MEASURE);
        wanted.forEach(
            (request, id) ->
                letters.put(
                    request, new Letter(request.notice(), Optional.ofNullable(texts.get(id)))));
      }
    }
    return letters;
  }

  /**
   * The labels of those that the controller remembers. slurmdbd can hear seconds after a short
   * task's end which array it belongs to, and a report would lack that task until then.
   */
  private List<String> tasksThatRan(JobId array, Optional<String> cluster) {
    return QueueQueries.of(site.slurm(), cluster).started(array.text());
  }

  private void note(JobRecord job, Set<JobId> ids, Map<String, Progress> progress) {
    if (!job.isCurrent()) {
      return;
    }
    boolean done = job.hasEnded() && isSummarised(job);
    Progress own =
        new Progress(job.details().user(), job.label(), job.hasStarted(), job.hasEnded(), done);
    if (ids.contains(JobId.of(job.rawId()))) {
      progress.put(Long.toString(job.rawId()), own);
    }
    // If a task's end reaches slurmdbd before its start, its row does not yet name the array.
    Progress task =
        new Progress(
            job.details().user(),
            job.label(),
            own.started(),
            own.ended(),
            done && job.label().contains("_"));
    progress.merge(job.label().replaceFirst("_.*", "") + "_", task, Progress::and);
  }

  /**
   * Whether its summary is stored, or never will be: it did not run, the site has no Prometheus, or
   * its own comment is kept.
   */
  private boolean isSummarised(JobRecord job) {
    StoreConfig store = site.config().store();
    List<Row> newest = job.rows().stream().filter(Row::newest).toList();
    return site.config().prometheus().isOff()
        || (store.external().isEmpty()
            && !store.overwriteForeign()
            && CommentStore.isForeign(job.comment()))
        || Js1.in(job.comment()).isPresent()
        || !site.summaries()
            .stored(newest, false)
            .containsValue(new SummaryLookup.Missing(SummaryLookup.Cause.NOT_STORED, ""));
  }
}
