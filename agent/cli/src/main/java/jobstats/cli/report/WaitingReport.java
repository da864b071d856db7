package jobstats.cli.report;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jobstats.cli.command.Site;
import jobstats.cli.web.WebClient;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.NamedJobs;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.job.TaskLabel;
import jobstats.core.posix.Self;
import jobstats.core.process.Deadline;
import jobstats.core.slurm.QueueEntry;
import jobstats.core.slurm.QueueQueries;
import jobstats.core.text.Figures;
import jobstats.insight.advice.SimilarJobs;
import jobstats.insight.advice.WaitRange;
import jobstats.insight.waiting.Outlook;
import jobstats.insight.waiting.QueueVisibility;
import jobstats.insight.waiting.RecentWaits;
import jobstats.insight.waiting.WaitCause;
import jobstats.insight.waiting.WhyWaiting;

/** Says why a job has not started. */
final class WaitingReport {
  /** The report is whole without the server's range. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Site site;
  private final Optional<String> cluster;
  private final Page page;
  private final long now;

  private WaitingReport(Site site, Optional<String> cluster, ReportStyle style) {
    this.site = site;
    this.cluster = cluster;
    this.page = new Page(style);
    this.now = site.clock().instant().getEpochSecond();
  }

  /** Empty unless {@code id} is in the queue, and accounting has no attempt of it to report. */
  static Optional<String> of(
      Site site, Optional<String> cluster, ReportStyle style, NamedJobs named, JobId id) {
    if (hasAttempts(named, id)) {
      return Optional.empty();
    }
    // One of each kind is enough, as an array can have very many.
    Map<List<Boolean>, JobRecord> kinds = new HashMap<>();
    Consumer<JobRecord> note =
        job -> kinds.putIfAbsent(List.of(job.hasStarted(), job.isWaiting()), job);
    named.forEachPart(id, note);
    if (kinds.isEmpty()) {
      named.forEach(
          job -> {
            if (job.isCurrent() && new TaskLabel(job.label()).includes(id)) {
              note.accept(job);
            }
          });
    }
    Optional<JobRecord> recorded = kinds.values().stream().filter(JobRecord::isWaiting).findFirst();
    if (kinds.values().stream().anyMatch(JobRecord::hasStarted)
        || (recorded.isEmpty() && !kinds.isEmpty())) {
      return Optional.empty();
    }
    WaitingReport report = new WaitingReport(site, cluster, style);
    try {
      return report.ask(id).map(report::whole);
    } catch (Failure e) {
      site.log().debug(unanswered(e));
      return recorded.map(job -> report.fromAccounting(id, job, e));
    }
  }

  /**
   * The section that follows the report of a job which has run and waits again, or of an array of
   * which some tasks still wait. Empty if the controller says otherwise.
   */
  static String section(Site site, Optional<String> cluster, ReportStyle style, JobId id) {
    WaitingReport report = new WaitingReport(site, cluster, style);
    // A page's first heading has a rule above it, and the later ones do not.
    report.page.line("");
    try {
      report.ask(id).filter(WhyWaiting::waits).ifPresent(report::causes);
    } catch (Failure e) {
      report.unknown(e);
    }
    return report.page.toString().substring(1);
  }

  /** Whether accounting has it in the queue. A requeued job's next row can come much later. */
  static boolean waits(JobRecord job) {
    return job.isWaiting() || job.lines().getLast().state() == JobState.REQUEUED;
  }

  /** Spares a long array that has run one more reading of its rows. */
  private static boolean hasAttempts(NamedJobs named, JobId id) {
    try {
      return !named.attempts(id).isEmpty();
    } catch (Failure _) {
      return false;
    }
  }

  private Optional<WhyWaiting> ask(JobId id) {
    return WhyWaiting.ask(
        id,
        QueueQueries.of(site.slurm(), cluster),
        QueueVisibility.AS_ANSWERED,
        now,
        page.style().zone());
  }

  private String whole(WhyWaiting why) {
    QueueEntry job = why.job();
    head(why.id(), job.user(), job.account(), job.name(), job.state());
    page.field("Asks For", why.request());
    page.field(
        "QOS/Partition", (job.qos().isEmpty() ? "unknown" : job.qos()) + "/" + job.partitions());
    cluster.ifPresent(name -> page.field("Cluster", name));
    submitted(job.submitted());
    if (why.waits()) {
      causes(why);
    } else {
      page.line("");
      paragraph(
          "It has only just started, and accounting does not have it yet. Ask again shortly.");
    }
    return page.toString();
  }

  private String fromAccounting(JobId id, JobRecord job, Failure failure) {
    JobDetails details = job.details();
    head(
        id,
        details.user(),
        details.account(),
        details.name(),
        "PENDING, when accounting last heard");
    submitted(job.submitted());
    unknown(failure);
    return page.toString();
  }

  private void head(JobId id, String user, String account, String name, String state) {
    page.heading("Slurm Job Statistics");
    page.field("Job ID", id.text(), Colour.BOLD);
    page.field("User/Account", user + "/" + (account.isEmpty() ? "none" : account));
    page.field("Job Name", name);
    page.field("State", state);
  }

  private void submitted(long time) {
    page.field(
        "Submitted",
        JobSection.time(time, page.style().zone()) + " (" + Figures.duration(now - time) + " ago)");
  }

  private void causes(WhyWaiting why) {
    page.heading("Why It Waits");
    for (WhyWaiting.Part part : why.parts()) {
      if (!part.equals(why.parts().getFirst())) {
        page.line("");
      }
      WaitCause cause = part.cause();
      if (why.hasParts()) {
        page.paragraph("  ", part.title() + ":", Colour.BOLD);
      }
      page.paragraph("  ", cause.words(), Colour.BOLD);
      cause.sentences().forEach(sentence -> page.paragraph("  * ", sentence, Colour.PLAIN));
      page.line("");
      page.field("Slurm's Reason", part.reason());
      page.field(
          "Can It Start",
          cause.outlook().words(),
          cause.outlook() == Outlook.NEVER ? Colour.BAD : Colour.PLAIN);
      if (!cause.advice().isEmpty()) {
        page.field("What To Do", cause.advice());
      }
    }
    Stream.of(why.rest(), why.similar().flatMap(this::waits).map(RecentWaits::words))
        .flatMap(Optional::stream)
        .forEach(
            words -> {
              page.line("");
              paragraph(words);
            });
  }

  private void unknown(Failure failure) {
    page.heading("Why It Waits");
    paragraph(unanswered(failure));
  }

  private static String unanswered(Failure failure) {
    return "Only Slurm's controller knows why a job waits, and asking it failed: "
        + Failure.reason(failure).replace('\n', ' ');
  }

  private void paragraph(String words) {
    page.paragraph("  ", words, Colour.PLAIN);
  }

  private Optional<RecentWaits> waits(SimilarJobs like) {
    return fromServer(like)
        .map(range -> RecentWaits.ofAllUsers(like, range))
        .or(() -> RecentWaits.read(site.jobs(cluster), like, Self.uid(), now));
  }

  private Optional<WaitRange> fromServer(SimilarJobs like) {
    if (!WebClient.isConfigured(site.config())) {
      return Optional.empty();
    }
    try {
      WebClient server = new WebClient(site.config());
      String target = WebClient.target("/waits", like.arguments(cluster));
      return Deadline.after(PATIENCE).await(() -> WaitRange.of(server.get(target)));
    } catch (Failure e) {
      site.log().debug("the server gave no waits: " + Failure.reason(e));
      return Optional.empty();
    }
  }
}
