package jobstats.insight.assessment;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.accounting.CountsReader;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmCounts;
import jobstats.core.json.Json;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Metrics;
import jobstats.core.summary.Summary;
import jobstats.energy.job.EnergyBill;
import jobstats.energy.job.EnergyJson;
import jobstats.energy.job.JobEnergy;
import jobstats.energy.job.JointBill;
import jobstats.energy.job.PowerMeter;
import jobstats.energy.job.PowerProfile;

/**
 * The batches of one request, which share what they learn of a failed server and of Slurm's counts.
 */
record AssessmentPass(Assessments site, Effort effort, Metrics prometheus, CountsReader counts) {
  List<Assessment> assess(List<Attempt> recorded) {
    List<Attempt> attempts = site.runaways().checked(recorded);
    List<Row> rows = new ArrayList<>(attempts.size());
    for (Attempt attempt : attempts) {
      attempt.rows().forEach(rows::add);
    }
    Map<Job, SummaryLookup> found =
        effort == Effort.FRESH
            ? new HashMap<>()
            : site.summaries().stored(rows, !effort.asksPrometheus());
    Map<Job, JobEnergy> storedEnergy = new HashMap<>();
    found.forEach(
        (job, its) -> energyIn(job, its).ifPresent(energy -> storedEnergy.put(job, energy)));

    Map<Job, PowerProfile> power =
        effort.asksPrometheus() ? measure(rows, found, storedEnergy.keySet()) : Map.of();
    // Without Prometheus there is nothing else to show. Rows that sacct gave have their counts.
    boolean asksSlurm =
        effort != Effort.STORED
            || (prometheus.config().isOff()
                && rows.stream().anyMatch(row -> row.key().isPresent()));
    if (asksSlurm) {
      readCounts(
          attempts.stream()
              .filter(one -> one.counts().equals(SlurmCounts.NONE))
              .filter(one -> needsCounts(SummaryLookup.of(one, found)))
              .map(Attempt::job));
    }

    List<Assessment> assessments = new ArrayList<>();
    for (Attempt attempt : attempts) {
      List<EnergyBill> bills = new ArrayList<>(attempt.rows().size());
      boolean stored = true;
      for (Row row : attempt.rows()) {
        Job job = row.job();
        Optional<JobEnergy> own = Optional.ofNullable(storedEnergy.get(job));
        SummaryLookup lookup = Objects.requireNonNull(found.get(job));
        stored &=
            lookup instanceof SummaryLookup.Found summary
                && summary.stored().isPresent()
                && (own.isPresent() || !site.estimates());
        Optional<PowerProfile> measured =
            Optional.ofNullable(power.isEmpty() ? null : power.get(job));
        bills.add(bill(job, own, measured, lookup.withNodes(), attempts.size() > 3));
      }
      SlurmCounts counted =
          asksSlurm && attempt.counts().equals(SlurmCounts.NONE)
              ? counts.of(attempt.job())
              : attempt.counts();
      assessments.add(Assessment.of(attempt, found, counted, JointBill.ofRows(bills), stored));
    }
    return assessments;
  }

  private static Optional<JobEnergy> energyIn(Job job, SummaryLookup lookup) {
    return lookup instanceof SummaryLookup.Found found
            && found.document().at(EnergyJson.KEY) != Json.Word.NULL
        ? EnergyJson.read(
            found.document(),
            job,
            Summaries.ownShare(job, found.document().at("total_time").number().orElse(0)))
        : Optional.empty();
  }

  /**
   * Adds the missing summaries to {@code found}, and returns the power of the jobs that need it.
   */
  private Map<Job, PowerProfile> measure(
      List<Row> rows, Map<Job, SummaryLookup> found, Set<Job> withEnergy) {
    found.forEach(
        (job, lookup) -> {
          if (lookup instanceof SummaryLookup.Missing(SummaryLookup.Cause cause, String detail)
              && cause == SummaryLookup.Cause.CORRUPT) {
            site.log().warn("job " + job.label() + ": " + detail + ". Asking Prometheus instead.");
          }
        });
    Fetch fetch = new Fetch(prometheus);
    List<Job> unmetered =
        rows.stream()
            .map(Row::job)
            .filter(job -> site.estimates() && !withEnergy.contains(job))
            .toList();
    Supplier<PowerMeter.Batch> power =
        site.energy()
            .map(energy -> energy.meter(prometheus).plan(fetch, unmetered))
            .orElse(() -> new PowerMeter.Batch(Map.of(), Map.of()));
    found.putAll(
        SummaryFinder.measured(SummaryLookup.worthMeasuring(rows, found), prometheus, fetch));
    PowerMeter.Batch batch = power.get();
    if (!batch.failures().isEmpty()) {
      String reason = Failure.reason(batch.failures().values().iterator().next());
      Log.Level level = prometheus.config().isNamed() ? Log.Level.WARNING : Log.Level.DEBUG;
      site.log().write(level, reason + "\nEstimating energy from Slurm's accounting instead.");
    }
    return batch.profiles();
  }

  private boolean needsCounts(SummaryLookup lookup) {
    boolean tooShort = lookup.equals(new SummaryLookup.Missing(SummaryLookup.Cause.TOO_SHORT));
    return lookup.withNodes().isEmpty() && !(tooShort && effort == Effort.STORED_OR_COUNTED);
  }

  private void readCounts(Stream<Job> jobs) {
    try {
      counts.read(jobs.filter(job -> !job.running()).toList());
    } catch (Failure e) {
      site.log().warn(Failure.reason(e) + "\nGoing on without Slurm's own counts.");
    }
  }

  private EnergyBill bill(
      Job job,
      Optional<JobEnergy> stored,
      Optional<PowerProfile> power,
      Optional<Summary> summary,
      boolean many) {
    if (site.energy().isEmpty() || (stored.isEmpty() && !site.estimates())) {
      return EnergyBill.UNKNOWN;
    }
    if (many) {
      site.energy().get().prefetch(job);
    }
    return site.energy().get().bill(job, stored, power, summary, site.deadline());
  }
}
