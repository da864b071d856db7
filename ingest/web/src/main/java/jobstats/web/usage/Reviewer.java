package jobstats.web.usage;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.summary.Measurement;
import jobstats.insight.notes.Facts;
import jobstats.insight.notes.Rules;
import jobstats.web.job.VisibleJob;
import jobstats.web.state.Background;

/** Reviews a job from its stored summary, and asks Prometheus only if there is none. */
public final class Reviewer implements AutoCloseable {
  private record Attempt(String cluster, long rawId, long start, boolean running) {}

  /** A summary's document, or the reason for having none. */
  private record Finding(Optional<Json.Obj> document, Optional<String> caveat) {
    static Finding none(String reason) {
      return new Finding(Optional.empty(), Optional.of(reason));
    }
  }

  private static final Finding TOO_SHORT =
      Finding.none(
          "The job's run time is less than two sampling periods, which is too short to measure.");
  private static final Finding NO_DATA = Finding.none("Prometheus has no samples of this job.");

  private final Background<Attempt, Finding> measurements =
      new Background<>(2, Duration.ofSeconds(1));
  private final Assessor assessor;
  private final Pipeline pipeline;
  private final Rules rules;
  private final Duration samplingPeriod;

  public Reviewer(Assessor assessor, Pipeline pipeline, Rules rules, Duration samplingPeriod) {
    this.assessor = assessor;
    this.pipeline = pipeline;
    this.rules = rules;
    this.samplingPeriod = samplingPeriod;
  }

  public Review of(VisibleJob entry) {
    Job job = entry.job();
    Optional<Finding> found =
        stored(entry)
            .or(
                () ->
                    measurements.get(
                        new Attempt(job.cluster(), job.rawId(), job.start(), job.running()),
                        () -> measure(job)));
    Finding finding = found.orElse(Finding.none("The job is being measured."));
    Assessed assessed = assessor.of(entry, finding.document());
    Optional<String> partial =
        assessed
            .summary()
            .filter(summary -> summary.incomplete() && !job.running())
            .map(_ -> "Some of the job's nodes or GPUs lack data at its end.");
    return new Review(
        assessed,
        rules.notes(new Facts(entry.details(), assessed.summary(), samplingPeriod)),
        finding.caveat().or(() -> partial),
        found.isEmpty());
  }

  @Override
  public void close() {
    measurements.close();
  }

  private static Optional<Finding> stored(VisibleJob entry) {
    return entry
        .stored()
        .filter(Js1::isMarker)
        .map(marker -> marker.equals(Js1.SHORT) ? TOO_SHORT : NO_DATA)
        .or(
            () ->
                entry
                    .document()
                    .map(document -> new Finding(Optional.of(document), Optional.empty())));
  }

  private Finding measure(Job job) {
    return switch (pipeline.measure(List.of(job)).getFirst()) {
      case Measurement.TooShort _ -> TOO_SHORT;
      case Measurement.NoData _ -> NO_DATA;
      case Measurement.Failed failed ->
          Finding.none("No summary is stored, and " + Failure.reason(failed.cause()));
      case Measurement.Measured measured ->
          new Finding(
              Optional.of(pipeline.comments(List.of(measured)).getFirst().document()),
              Optional.empty());
    };
  }
}
