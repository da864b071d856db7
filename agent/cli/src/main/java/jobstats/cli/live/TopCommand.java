package jobstats.cli.live;

import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.FormatOption;
import jobstats.cli.command.Options;
import jobstats.cli.command.Selection;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobScope;
import jobstats.core.config.Durations;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobState;
import jobstats.core.posix.Terminal;
import jobstats.core.slurm.Runaways;
import jobstats.core.text.Figures;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.gpu.Node;
import jobstats.insight.live.GpuHour;
import jobstats.insight.live.JobNow;
import jobstats.insight.live.LiveView;
import jobstats.insight.table.Format;
import jobstats.insight.table.Sheet;
import jobstats.insight.timeline.Sparkline;
import jobstats.insight.totals.Columns;

/** {@code jobstats top}: what running jobs do now. */
public final class TopCommand implements Subcommand {
  private static final Duration LEAST_REFRESH = Duration.ofSeconds(5);
  private static final String CLEAR_SCREEN = "\u001b[H\u001b[2J";

  @Override
  public void describe(CommandHelp help) {
    help.summary(
        "Show what running jobs use now, and their idle GPUs. Without options, it shows your own"
            + " jobs.");
    Selection.describeOwners(help)
        .cluster()
        .option(
            "TIME", "Only jobs with a GPU that has been idle for this long, such as 30m.", "--idle")
        .flag("Draw each node's GPUs over the last hour, with the jobs that held them.", "--gpus")
        .flag("Refresh at each scrape interval, until Ctrl-C.", "--watch");
    FormatOption.describe(help)
        .examples(
            "jobstats top", "jobstats top -a --idle 30m", "jobstats top -a -r gpu --gpus --watch");
  }

  @Override
  public boolean run(Options options, Site site) {
    Format format = FormatOption.chosen(options);
    Optional<Duration> idle = options.value("--idle").map(TopCommand::idleTime);
    if (options.has("--gpus") && (idle.isPresent() || !format.isForPeople())) {
      throw new WrongUse(
          "--gpus draws all GPUs, so it cannot be used with --idle, -j or --format.");
    }
    if (!site.metrics().monitors(List.of())) {
      throw new Failure(
          "this site has no Prometheus, and Slurm counts what a job used only once it has ended."
              + " For a running job, try sstat.");
    }
    Runaways runaways = new Runaways(site.slurm(), site.clock());
    while (options.has("--watch") && !site.out().checkError()) {
      try {
        show(options, site, runaways, format, idle);
      } catch (Failure e) {
        site.log().warn(Failure.reason(e));
      }
      site.out().flush();
      LockSupport.parkNanos(
          Math.max(LEAST_REFRESH.toNanos(), site.config().prometheus().samplingPeriod().toNanos()));
    }
    return options.has("--watch") || show(options, site, runaways, format, idle);
  }

  private static Duration idleTime(String text) {
    return Durations.parse(text)
        .filter(time -> time.isZero() || text.strip().matches(".*[a-zA-Z]"))
        .orElseThrow(
            () ->
                new WrongUse(
                    "--idle must be a time such as 30m or 2h, not " + Printable.quoted(text)));
  }

  private static boolean show(
      Options options, Site site, Runaways runaways, Format format, Optional<Duration> idle) {
    JobQuery present = JobQuery.running(Selection.scope(options));
    if (options.has("--gpus")) {
      long now = site.clock().instant().getEpochSecond();
      List<Attempt> jobs =
          read(
              options,
              site,
              runaways,
              present.inStates(Set.of(JobState.RUNNING)).between(now - 3600, now + 1));
      List<GpuHour> gpus = GpuHour.of(site.prometheus(), jobs, now);
      List<Node> nodes =
          present.scope().equals(JobScope.ALL)
              ? Inventory.read(site.slurm(), site.cluster(options)).nodes()
              : List.of();
      beginFrame(options, site, format);
      GpuGrid.lines(gpus, nodes, Sparkline.of(Terminal.showsUnicode()))
          .forEach(site.out()::println);
      return true;
    }
    List<Attempt> running =
        read(options, site, runaways, present).stream()
            .filter(attempt -> attempt.job().running())
            .toList();
    LiveView.Snapshot snapshot = site.live().of(running, idle.orElse(Duration.ZERO));
    List<JobNow> jobs = JobNow.ranked(snapshot.jobs(), idle.isPresent());
    beginFrame(options, site, format);
    Sheet.print(Columns.ofRunningJobs(), jobs.stream(), format, site.out());
    snapshot.fault().ifPresent(fault -> site.log().warn(Failure.reason(fault)));
    if (format.isForPeople()) {
      explain(snapshot, jobs, options, site.log());
    }
    return snapshot.fault().isEmpty();
  }

  private static List<Attempt> read(Options options, Site site, Runaways runaways, JobQuery query) {
    return runaways.checked(
        site.jobs(site.cluster(options))
            .attempts(query, Detail.plus(Detail.LISTED, Detail.CGROUP, Detail.QOS)));
  }

  private static void beginFrame(Options options, Site site, Format format) {
    if (options.has("--watch") && format.isForPeople()) {
      site.out().print(Terminal.isOutput() ? CLEAR_SCREEN : "\n");
      site.out()
          .println(Figures.minute(site.clock().instant().getEpochSecond(), ZoneId.systemDefault()));
    }
  }

  private static void explain(LiveView.Snapshot all, List<JobNow> shown, Options options, Log log) {
    log.info(Selection.whose(Selection.scope(options)));
    if (all.jobs().isEmpty()) {
      log.info("no running job matches.");
    }
    if (shown.stream().anyMatch(JobNow::isLongestIdleLonger)) {
      log.info(
          "> marks an idle time that may be longer than shown. Select fewer jobs, as with -u, to"
              + " look further back.");
    }
    long unknown =
        all.jobs().stream()
            .filter(job -> job.job().allocation().usesGpu() && job.idleness().isEmpty())
            .count();
    if (unknown > 0 && all.fault().isEmpty()) {
      log.info(
          "whether the GPUs of "
              + Figures.count(unknown, "job")
              + " are idle is not known: they lack fresh samples, are shared, or are suspended.");
    }
  }
}
