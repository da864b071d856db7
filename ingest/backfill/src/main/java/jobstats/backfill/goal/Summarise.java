package jobstats.backfill.goal;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.store.CommentStore;
import jobstats.core.store.Store;
import jobstats.core.summary.Measurement;

/** Stores missing summaries, and replaces those that its {@link Reach} allows. */
public record Summarise(
    Reach reach, Store store, Pipeline pipeline, Config config, Duration grace, InstantSource clock)
    implements Goal {
  /** Which stored summaries may be replaced. */
  public enum Reach {
    MISSING,
    MARKERS,
    ALL
  }

  static final String SHADOWED = "its summary is in AdminComment, which is not written";

  private static final String NO_SUMMARY =
      "NOT (CAST(LEFT(j.admin_comment, 4) AS BINARY) <=> 'JS1:')";

  private record Subject(Row row, Optional<Js1> stored) {
    String old() {
      return stored.map(Js1::toString).orElse(row.comment());
    }
  }

  @Override
  public String condition() {
    return switch (reach) {
      case MISSING -> NO_SUMMARY;
      case MARKERS ->
          "("
              + NO_SUMMARY
              + " OR j.admin_comment LIKE 'JS1:None%' OR j.admin_comment LIKE 'JS1:Short%')";

      case ALL -> "TRUE";
    };
  }

  @Override
  public List<Verdict> judge(List<Row> rows) {
    Set<Row> lacking = Set.copyOf(store.lacking(rows));
    Iterator<Optional<Js1>> entries = store.stored(rows).iterator();
    List<Verdict> verdicts = new ArrayList<>();
    List<Subject> subjects = new ArrayList<>();
    for (Row row : rows) {
      Optional<Js1> stored = entries.next();
      if (stored.isEmpty() && !lacking.contains(row)) {
        verdicts.add(
            kept(
                row,
                CommentStore.isForeign(row.comment())
                    ? "its AdminComment is not JS1"
                    : "this store cannot address an earlier attempt"));
      } else if (stored.isEmpty()) {
        subjects.add(new Subject(row, stored));
      } else if (lacking.contains(row)) {
        verdicts.add(mirrored(row, stored.get()));
      } else if (reach == Reach.ALL || (reach == Reach.MARKERS && stored.get().isMarker())) {
        if (isShadowed(config, row)) {
          verdicts.add(kept(row, SHADOWED));
        } else {
          subjects.add(new Subject(row, stored));
        }
      }
    }
    verdicts.addAll(measure(subjects));
    return verdicts;
  }

  /** Whether an old summary in AdminComment would hide a new one in the external database. */
  static boolean isShadowed(Config config, Row row) {
    return !config.store().writesAdminComment() && Js1.in(row.comment()).isPresent();
  }

  /** Copies the stored summary to the mirror. Its samples may have expired since. */
  private static Verdict mirrored(Row row, Js1 stored) {
    try {
      if (!stored.isMarker()) {
        SummaryJson.read(stored.document());
      }
      return new Verdict.Put(row, stored, stored.toString());
    } catch (Failure e) {
      return new Verdict.Fail(row, e);
    }
  }

  private List<Verdict> measure(List<Subject> subjects) {
    Instant askedAt = clock.instant();
    Iterator<Measurement> measurements =
        pipeline.measure(subjects.stream().map(subject -> subject.row().job()).toList()).iterator();
    List<Verdict> verdicts = new ArrayList<>();
    List<Subject> ready = new ArrayList<>();
    List<Measurement> accepted = new ArrayList<>();
    for (Subject subject : subjects) {
      Measurement measurement = measurements.next();
      objection(subject, measurement, askedAt)
          .ifPresentOrElse(
              verdicts::add,
              () -> {
                ready.add(subject);
                accepted.add(measurement);
              });
    }
    Iterator<Js1> comments = pipeline.comments(accepted).iterator();
    for (Subject subject : ready) {
      Js1 fresh = comments.next();
      verdicts.add(
          StoredDetails.carried(subject.stored().orElse(Js1.NONE), fresh)
              .map(
                  comment ->
                      subject.stored().equals(Optional.of(comment))
                          ? kept(subject.row(), "its summary is the same")
                          : new Verdict.Put(subject.row(), comment, subject.old()))
              .orElseGet(() -> kept(subject.row(), "a new summary would lose its GPU details")));
    }
    return verdicts;
  }

  private Optional<Verdict> objection(Subject subject, Measurement measurement, Instant askedAt) {
    Row row = subject.row();
    boolean hasSummary = subject.stored().filter(stored -> !stored.isMarker()).isPresent();
    boolean young = askedAt.isBefore(Instant.ofEpochSecond(row.job().end()).plus(grace));
    return switch (measurement) {
      case Measurement.Failed failed -> Optional.of(new Verdict.Fail(row, failed.cause()));
      case Measurement.Measured measured when hasSummary && !measured.coverage().whole() ->
          Optional.of(kept(row, "the data does not cover the whole job"));
      case Measurement.Measured measured
          when young && !measured.settled(askedAt, config.prometheus().settle()) ->
          Optional.of(new Verdict.Leave(row, JobOutcome.WAITING, measured.extent()));
      case Measurement.Measured _ -> Optional.empty();
      case Measurement.TooShort brief when brief.fault().isPresent() ->
          Optional.of(new Verdict.Fail(row, brief.fault().get()));
      case Measurement.NoData _, Measurement.TooShort _ when hasSummary ->
          Optional.of(kept(row, "there is no data to replace its summary with"));
      case Measurement.TooShort _ when subject.stored().equals(Optional.of(Js1.SHORT)) ->
          Optional.of(new Verdict.Leave(row, JobOutcome.SHORT, "it still has no exact values"));
      case Measurement.TooShort brief when young && brief.early() ->
          Optional.of(
              new Verdict.Leave(
                  row, JobOutcome.WAITING, "its node has not been scraped since its end"));

      case Measurement.NoData _ when subject.stored().isPresent() ->
          Optional.of(new Verdict.Leave(row, JobOutcome.NO_DATA, "there is still none"));
      case Measurement.NoData _ when young ->
          Optional.of(new Verdict.Leave(row, JobOutcome.WAITING, "Prometheus has nothing yet"));
      case Measurement.NoData _, Measurement.TooShort _ -> Optional.empty();
    };
  }

  private static Verdict kept(Row row, String reason) {
    return new Verdict.Leave(row, JobOutcome.KEPT, reason);
  }
}
