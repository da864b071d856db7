package jobstats.web.index;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Gatherers;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.job.Energy;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageFacts;
import jobstats.web.index.IndexedAttempt.SummarySource;
import jobstats.web.job.JobFeed;

/** Works out the index's rows from Slurm's, and says which must be read again. Thread-safe. */
final class AttemptReader {
  private static final int READ_ROWS = 2000;

  /** Decoded summaries that outlive a garbage collection make it slow. */
  private static final int DECODED_ROWS = 100;

  /** What slurmctld said of its nodes is kept for a while, and lacks those that are newer. */
  private static final long NEW_NODE_SECONDS = 86_400;

  /** Whether reading a row again can tell more, even if Slurm's row stays as it is. */
  enum Outlook {
    FINAL,
    /** More may be known later, such as a summary in the external database. */
    PROVISIONAL,
    /** A source failed, or gave nothing. */
    LACKING
  }

  /** One of Slurm's rows, which has this {@code key} there. */
  record Reading(long key, IndexedAttempt attempt, boolean running, Outlook outlook) {}

  private final JobFeed feed;
  private final UsageFacts facts;
  private final Map<Long, String> names = new ConcurrentHashMap<>();

  AttemptReader(JobFeed feed, UsageFacts facts) {
    this.feed = feed;
    this.facts = facts;
  }

  /** A user who has left keeps the name that the index has. */
  void remember(Map<Long, String> users) {
    names.putAll(users);
  }

  /** On two threads, so that the database works while summaries are decoded. */
  List<Reading> read(List<Long> keys, long now) {
    return keys.stream()
        .gather(Gatherers.windowFixed(READ_ROWS))
        .gather(Gatherers.mapConcurrent(2, some -> readSome(some, now)))
        .flatMap(List::stream)
        .toList();
  }

  private List<Reading> readSome(List<Long> keys, long now) {
    Assessments sources = facts.assessments();
    boolean makesCalls =
        sources.summaries().external().isPresent() || sources.prometheus().config().isOff();
    return feed.rows(keys).stream()
        .gather(Gatherers.windowFixed(makesCalls ? READ_ROWS : DECODED_ROWS))
        .flatMap(rows -> assess(rows, now).stream())
        .toList();
  }

  private List<Reading> assess(List<Attempt> rows, long now) {
    // An assessment goes on without a source that fails, and only warns of it.
    AtomicBoolean warned = new AtomicBoolean();
    Assessments usual = facts.assessments();
    Log noticing = (level, _) -> warned.compareAndSet(false, level == Log.Level.WARNING);
    Optional<Inventory> before = inventory();
    List<Map.Entry<Assessment, UsageFact>> jobs =
        usual.withLog(usual.log().and(noticing)).of(rows, Effort.STORED).stream()
            .map(job -> Map.entry(job, named(facts.of(job))))
            .toList();
    // If the answer is still the same, no call in between has failed.
    Optional<Inventory> nodes = before.filter(_ -> inventory().equals(before));
    return jobs.stream()
        .map(job -> reading(job.getKey(), job.getValue(), nodes, warned.get(), now))
        .toList();
  }

  private Reading reading(
      Assessment assessed, UsageFact fact, Optional<Inventory> nodes, boolean warned, long now) {
    Job job = assessed.job();
    Assessments sources = facts.assessments();
    boolean nodeKnown =
        nodes.flatMap(all -> job.nodes().stream().findFirst().flatMap(all::node)).isPresent();
    boolean lacking =
        nodes.isEmpty()
            || (warned && assessed.summary().isEmpty())
            || (sources.energy().flatMap(Energy::carbon).isPresent()
                && assessed.bill().kwh().isPresent()
                && assessed.bill().grams().isEmpty());
    boolean provisional =
        sources.summaries().external().isPresent()
            || (!nodeKnown && job.end() > now - NEW_NODE_SECONDS)
            || isNameless(fact);
    Row row = assessed.attempt().rows().getFirst();
    SummarySource summary =
        assessed.summary().isEmpty()
            ? SummarySource.NONE
            : Js1.in(row.comment()).isPresent() ? SummarySource.COMMENT : SummarySource.DATABASE;
    return new Reading(
        row.key().orElseThrow(),
        new IndexedAttempt(fact, summary, nodeKnown),
        job.running(),
        lacking ? Outlook.LACKING : provisional ? Outlook.PROVISIONAL : Outlook.FINAL);
  }

  private Optional<Inventory> inventory() {
    try {
      return facts.assessments().energy().map(energy -> energy.inventories().of(feed.cluster()));
    } catch (Failure e) {
      facts
          .assessments()
          .log()
          .warn(
              "the usage index goes on without the nodes of "
                  + feed.cluster()
                  + ", and will read those jobs again: "
                  + Failure.reason(e));
      return Optional.empty();
    }
  }

  private UsageFact named(UsageFact fact) {
    if (isNameless(fact)) {
      return fact.ofUser(names.getOrDefault(fact.uid(), fact.groups().user()));
    }
    names.putIfAbsent(fact.uid(), fact.groups().user());
    return fact;
  }

  private static boolean isNameless(UsageFact fact) {
    return fact.groups().user().equals(Long.toString(fact.uid()));
  }
}
