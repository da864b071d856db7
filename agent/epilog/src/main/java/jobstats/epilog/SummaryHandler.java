package jobstats.epilog;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.core.slurm.Slurm;
import jobstats.core.sql.SingleConnection;
import jobstats.core.store.CommentStore;
import jobstats.core.store.Outcome;
import jobstats.core.store.Storage;
import jobstats.core.store.Store;
import jobstats.core.store.Write;
import org.jspecify.annotations.Nullable;

/** Stores the summaries of spooled jobs. What it cannot store in time, the backfill will. */
public final class SummaryHandler implements SpoolHandler {
  private static final String KIND = "summary";

  /** slurmdbd has usually recorded a job's end within a second of the epilog. */
  private static final Duration ROW_DELAY = Duration.ofSeconds(10);

  /** How long a large job may stand in line behind others. */
  private static final Duration QUEUE_TIME = Duration.ofHours(1);

  private final Config config;
  private final Summariser summariser;
  private final InstantSource clock;
  private final Log log;
  private final Log faults;
  private @Nullable Storage storage;

  /** The entries that wait because Slurm's database must not be written to. */
  private final Set<SpoolEntry> held = new HashSet<>();

  private Instant lastHeld = Instant.EPOCH;

  /** Why a job must be tried again, and until what age of its entry. */
  private record Delay(String reason, Duration patience) {}

  public SummaryHandler(Config config, Summariser summariser, InstantSource clock, Log log) {
    this.config = config;
    this.summariser = summariser;
    this.clock = clock;
    this.log = log;
    this.faults = log.withoutRepeats(clock);
  }

  static Json.Obj entry(String cluster, long rawId) {
    return Json.object().put("kind", KIND).put("cluster", cluster).put("job", rawId).build();
  }

  @Override
  public String kind() {
    return KIND;
  }

  @Override
  public List<SpoolEntry> attempt(List<SpoolEntry> entries) {
    if (config.prometheus().isOff()) {
      return entries;
    }
    List<SpoolEntry> over = new ArrayList<>();
    for (List<SpoolEntry> own :
        entries.stream().collect(Collectors.groupingBy(SpoolEntry::cluster)).values()) {
      Instant now = clock.instant();
      try {
        over.addAll(attempt(own.getFirst().cluster(), own, now));
      } catch (Failure e) {
        faults.warn(Failure.reason(e));
        own.stream()
            .filter(entry -> gaveUp(entry, patience(), Failure.reason(e), now))
            .forEach(over::add);
      }
    }
    Set<Map.Entry<String, Long>> ids =
        over.stream()
            .map(entry -> Map.entry(entry.cluster(), entry.rawId()))
            .collect(Collectors.toSet());
    over.forEach(held::remove);
    summariser.forget(job -> ids.contains(Map.entry(job.cluster(), job.rawId())));
    return over;
  }

  @Override
  public boolean isBusy() {
    return summariser.isBusy();
  }

  private List<SpoolEntry> attempt(String cluster, List<SpoolEntry> entries, Instant now) {
    if (storage == null) {
      storage =
          new Storage(
              config.store(), new Slurm(config.slurm(), log), SingleConnection::new, clock, log);
    }
    Optional<String> danger = storage.danger();
    danger.ifPresent(faults::warn);
    Optional<Store> safe = danger.isEmpty() ? Optional.of(storage.store()) : storage.externalOnly();
    if (safe.isEmpty()) {
      return hold(entries, now);
    }
    Store store = safe.get();

    List<Row> rows =
        storage
            .accounting()
            .attempts(cluster, entries.stream().map(SpoolEntry::rawId).distinct().toList());
    List<Row> lacking = store.lacking(rows.stream().filter(row -> !row.job().running()).toList());
    Map<Long, Delay> unfinished = store(lacking, store);
    Map<Long, List<Row>> byId =
        rows.stream().collect(Collectors.groupingBy(row -> row.job().rawId()));
    Set<Row> tried = Set.copyOf(lacking);
    List<SpoolEntry> over = new ArrayList<>();
    for (SpoolEntry entry : entries) {
      List<Row> own = byId.getOrDefault(entry.rawId(), List.of());
      Delay delay = unfinished.get(entry.rawId());
      if (delay != null
          ? gaveUp(entry, delay.patience(), delay.reason(), now)
          : endIsRecorded(entry, own, now)) {
        own.stream()
            .filter(row -> !row.job().running() && !tried.contains(row))
            .forEach(this::tellWhyPassedOver);
        over.add(entry);
      }
    }
    return over;
  }

  /** Keeps entries for as long as it takes, and returns those that would take the mail's room. */
  private List<SpoolEntry> hold(List<SpoolEntry> entries, Instant now) {
    lastHeld = now;
    List<SpoolEntry> excess = new ArrayList<>();
    for (SpoolEntry entry : entries) {
      if (held.size() < Math.ceilDiv(config.epilog().spoolLimit(), 2)) {
        held.add(entry);
      } else if (!held.contains(entry)) {
        leaveToBackfill(entry, "half of the spool already waits for Slurm's database");
        excess.add(entry);
      }
    }
    return excess;
  }

  /** Stores what is certain, and returns why each other job must be tried again, by raw id. */
  private Map<Long, Delay> store(List<Row> rows, Store store) {
    Duration settle = config.prometheus().settle();
    Map<Long, Delay> unfinished = new HashMap<>();
    Map<Job, Progress> progress = summariser.advance(rows.stream().map(Row::job).toList());
    List<Write> writes = new ArrayList<>();
    for (Row row : rows) {
      long id = row.job().rawId();
      switch (Objects.requireNonNull(progress.get(row.job()))) {
        case Progress.Ready(Js1 comment) -> writes.add(new Write(row, comment));
        case Progress.Waiting(String reason) ->
            unfinished.putIfAbsent(id, new Delay(reason, settle));
        case Progress.Queued _ ->
            unfinished.put(
                id,
                new Delay(
                    "the worker has spent an hour on large jobs, and has not finished this one",
                    QUEUE_TIME));
      }
    }
    if (writes.isEmpty()) {
      return unfinished;
    }
    List<String> stored = new ArrayList<>();
    Iterator<Outcome> outcomes = store.write(writes).iterator();
    for (Write write : writes) {
      Job job = write.row().job();
      switch (outcomes.next()) {
        case Outcome.Stored _ -> stored.add(job.label());
        case Outcome.Overtaken _ ->
            unfinished.putIfAbsent(
                job.rawId(), new Delay("its row in Slurm's database keeps changing", settle));
        case Outcome.RetryLater(String reason) ->
            unfinished.putIfAbsent(job.rawId(), new Delay(reason, settle));
        case Outcome.Refused(String reason) -> faults.warn(job + " is not stored: " + reason);
      }
    }
    if (!stored.isEmpty()) {
      log.info(
          "stored on " + rows.getFirst().job().cluster() + ": job " + String.join(", ", stored));
    }
    return unfinished;
  }

  /** Whether there is no more point in waiting for the row of the attempt that left the entry. */
  private boolean endIsRecorded(SpoolEntry entry, List<Row> rows, Instant now) {
    long left = entry.time().getEpochSecond();
    if (rows.stream()
            .anyMatch(row -> row.newest() && row.job().running() && row.job().start() <= left)
        || rows.isEmpty()) {
      return gaveUp(
          entry,
          patience(),
          "Slurm's database has not recorded its end. Check that slurmdbd runs.",
          now);
    }
    // Older rows alone may be an earlier job's, with ours still on its way.
    return entry.olderThan(ROW_DELAY, now)
        || rows.stream().anyMatch(row -> row.job().end() >= left - ROW_DELAY.toSeconds());
  }

  private void tellWhyPassedOver(Row row) {
    if (config.store().external().isEmpty() && Js1.in(row.comment()).isEmpty()) {
      log.info(
          row.job()
              + (CommentStore.isForeign(row.comment()) && !config.store().overwriteForeign()
                  ? " gets no summary, as its AdminComment holds other text, which is kept. To"
                      + " replace such text, set overwrite_foreign_comments."
                  : " has an earlier run (a requeue or a resize), which gets no summary, as"
                      + " sacctmgr cannot address it. To store those too, use store: sql."));
    }
  }

  /** A held entry's time starts anew, so that it outlasts the restart that mends the database. */
  private boolean gaveUp(SpoolEntry entry, Duration patience, String reason, Instant now) {
    boolean expired =
        held.contains(entry)
            ? !now.isBefore(lastHeld.plus(patience))
            : entry.olderThan(patience, now);
    if (expired) {
      leaveToBackfill(entry, reason);
    }
    return expired;
  }

  private void leaveToBackfill(SpoolEntry entry, String reason) {
    log.warn(
        "job %s on %s is left to the backfill (jobstats-ingest): %s"
            .formatted(entry.rawId(), entry.cluster(), reason));
  }

  private Duration patience() {
    return Collections.max(List.of(config.prometheus().settle(), ROW_DELAY));
  }

  @Override
  public void close() {
    summariser.close();
    if (storage != null) {
      storage.close();
    }
  }
}
