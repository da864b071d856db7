package jobstats.cli.usage;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import jobstats.cli.command.Site;
import jobstats.cli.report.ReportStyle;
import jobstats.cli.report.Reports;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.insight.digest.DigestSource;
import jobstats.insight.digest.ListedJob;
import jobstats.insight.notes.Note;
import jobstats.insight.usage.AccountingUsage;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsagePeriod;

/** A digest's jobs, through sacct. The number of calls does not grow with each user. */
record SacctDigestSource(Site site, Optional<String> cluster) implements DigestSource {
  /** The year's runs of so many jobs are read at once, as sacct is given no more names. */
  private static final int BATCH = 300;

  /** One of a job's attempts, from 0. */
  private record Place(JobRecord job, int index) {
    Attempt attempt() {
      return job.attempts().get(index);
    }
  }

  @Override
  public void read(UsagePeriod period, Consumer<UsageFact> sink) {
    new AccountingUsage(site.jobs(cluster), site.assessmentsWithEnergy(), site.diagnoses(cluster))
        .read(JobScope.ALL, period, sink, _ -> {});
  }

  @Override
  public boolean hasJobStartedIn(UsagePeriod period) {
    AtomicBoolean found = new AtomicBoolean();
    site.jobs(cluster)
        .forEach(
            JobQuery.of(JobScope.ALL).between(period.from(), period.until()),
            Set.of(),
            job -> {
              if (job.lines().stream()
                  .anyMatch(
                      line -> line.start() >= period.from() && line.start() < period.until())) {
                found.set(true);
              }
            });
    return found.get();
  }

  @Override
  public Map<UsageFact, ListedJob> describe(List<UsageFact> jobs) {
    Reports reports = new Reports(site, cluster, ReportStyle.plain());
    Map<UsageFact, ListedJob> listed = new HashMap<>();
    for (List<UsageFact> some : jobs.stream().gather(Gatherers.windowFixed(BATCH)).toList()) {
      try {
        Map<UsageFact, Place> places = find(some);
        Iterator<List<Note>> notes =
            reports.notes(places.values().stream().map(Place::attempt).toList()).iterator();
        places.forEach(
            (fact, place) ->
                listed.put(
                    fact,
                    new ListedJob(
                        place.index() + 1,
                        place.job().attempts().size(),
                        place.job().isCurrent(),
                        notes.next())));
      } catch (Failure e) {
        site.log().warn("some jobs are named without advice: " + Failure.reason(e));
      }
    }
    return listed;
  }

  private Map<UsageFact, Place> find(List<UsageFact> facts) {
    Map<Long, List<UsageFact>> byId =
        facts.stream().collect(Collectors.groupingBy(UsageFact::rawId));
    List<JobId> ids = facts.stream().map(fact -> new JobId(fact.label())).toList();
    Map<UsageFact, Place> places = new LinkedHashMap<>();
    site.jobs(cluster)
        .forEach(
            JobQuery.of(JobScope.ALL).withIds(ids),
            Detail.REPORTED,
            job -> {
              for (UsageFact fact : byId.getOrDefault(job.rawId(), List.of())) {
                placeOf(fact, job).ifPresent(place -> places.put(fact, place));
              }
            });
    return places;
  }

  /** A fact is of one row, and a resized attempt has several. */
  private static Optional<Place> placeOf(UsageFact fact, JobRecord job) {
    List<Attempt> attempts = job.attempts();
    return IntStream.range(0, attempts.size())
        .filter(i -> attempts.get(i).job().start() <= fact.start())
        .filter(i -> fact.start() < attempts.get(i).job().end())
        .mapToObj(i -> new Place(job, i))
        .findFirst();
  }
}
