package jobstats.cli.list;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.cli.command.Options;
import jobstats.cli.command.Selection;
import jobstats.cli.command.Site;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.fault.Log;
import jobstats.core.process.SideTasks;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.CountedUse;
import jobstats.insight.assessment.Effort;
import jobstats.insight.assessment.SummaryFinder;
import jobstats.insight.totals.Columns;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/** Reads the jobs of one list, and keeps their totals and what has to be said below them. */
final class ListedJobs {
  private final Site site;
  private final Assessments assessments;

  private final JobQuery query;
  private final boolean withSteps;
  private final Map<String, Totals> groups = new TreeMap<>();
  private long leftOut;
  private volatile boolean anySummary;
  private volatile boolean anyBeyondPeriod;

  private ListedJobs(Site site, Assessments assessments, JobQuery query, boolean withSteps) {
    this.site = site;
    this.assessments = assessments;
    this.query = query;
    this.withSteps = withSteps;
  }

  /** Adds each job to its group. {@code prepare} runs on any thread, and its results in order. */
  static ListedJobs read(
      Options options,
      Site site,
      Function<Assessment, String> groupOf,
      Function<Columns.JobLine, Runnable> prepare) {
    JobRepository source = site.jobs(site.cluster(options));
    JobQuery query = Selection.query(options, site.clock().instant());
    Assessments assessments = site.assessments();
    boolean few = !query.scope().users().isEmpty() || !query.ids().isEmpty();
    Set<Detail> details = Detail.plus(Detail.LISTED, Detail.OUTER_SIZES);
    try (SideTasks tasks = new SideTasks()) {
      if (!few) {
        tasks.run(() -> assessments.prefetchNodes(source.cluster()));
      }
      // In a trial, Slurm's counts may be all that there is. But steps make sacct ten times slower,
      // so for more than some users' jobs it pays to look for summaries first.
      boolean trial = site.config().mayBeTrial();
      if (!options.has("--steps") && !site.config().prometheus().isOff() && !(trial && few)) {
        try (JobList found = source.find(query, details)) {
          if (!trial || SummaryFinder.anyInComments(found)) {
            return new ListedJobs(site, assessments, query, false).add(found, groupOf, prepare);
          }
        }
      }
      try (JobList found = source.find(query, Detail.plus(details, Detail.COUNTS))) {
        return new ListedJobs(site, assessments, query, true).add(found, groupOf, prepare);
      }
    }
  }

  private ListedJobs add(
      JobList found,
      Function<Assessment, String> groupOf,
      Function<Columns.JobLine, Runnable> prepare) {
    Function<List<Assessment>, List<Runnable>> prepareBatch =
        some -> {
          Map<String, Totals> sums = new HashMap<>();
          List<Runnable> steps = new ArrayList<>(some.size() + 1);
          for (Assessment job : some) {
            note(job);
            Columns.JobLine line = new Columns.JobLine(job);
            sums.computeIfAbsent(groupOf.apply(job), _ -> new Totals()).add(line.totals());
            steps.add(prepare.apply(line));
          }
          steps.add(() -> sums.forEach((group, sum) -> groups.merge(group, sum, Totals::add)));
          return steps;
        };
    Consumer<JobRecord> count = job -> leftOut += query.everyAttempt() ? 0 : job.earlierAttempts();
    assessments.forEach(
        jobs -> found.forEach(jobs.andThen(count)),
        query::attempts,
        Effort.STORED,
        prepareBatch,
        steps -> steps.forEach(Runnable::run));
    return this;
  }

  Map<String, Totals> groups() {
    return groups;
  }

  Totals total() {
    return Totals.sum(groups.values());
  }

  Optional<String> leftOutNote() {
    return Optional.of(
            "left out "
                + Figures.count(leftOut, "earlier attempt")
                + " of requeued jobs; -D lists every attempt.")
        .filter(_ -> leftOut > 0);
  }

  Optional<String> trialNote() {
    return Optional.of(CountedUse.NOTE)
        .filter(_ -> withSteps && site.config().mayBeTrial() && !anySummary && !groups.isEmpty());
  }

  /** Tells a reader of the table what its figures lack. */
  void explain(Log log) {
    Totals totals = total();
    if (totals.jobs() == 0) {
      log.info(
          "no job that has started matches. Pending jobs are not listed, and -S looks further"
              + " back.");
    }
    Stream.concat(totals.usageGap().stream(), totals.energyGaps().stream())
        .forEach(gap -> log.info("the " + gap));
    if (totals.count(Summand.INCOMPLETE_JOBS) > 0) {
      log.info(
          "the data of "
              + Figures.count(totals.count(Summand.INCOMPLETE_JOBS), "job")
              + " is incomplete; only the part that was seen counts as used or wasted.");
    }
    totals.tableLegend().ifPresent(log::info);
    if (anyBeyondPeriod) {
      log.info("each job counts in full; `jobstats usage` counts only the part in the period.");
    }
    if (!withSteps && totals.usageGap().isPresent()) {
      log.info("--steps adds Slurm's own counts for ended jobs without a summary.");
    }
  }

  private void note(Assessment job) {
    if (!anySummary && job.summary().isPresent()) {
      anySummary = true;
    }
    if (job.job().start() < query.from() || job.job().end() > query.until()) {
      anyBeyondPeriod = true;
    }
  }
}
