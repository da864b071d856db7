package jobstats.cli.show;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.cli.command.Site;
import jobstats.cli.lookup.JobFinder;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Absence;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.Sacct;
import jobstats.core.summary.Measurement;
import jobstats.core.summary.Summary;

/** Prints summaries for programs to read, as JSON or in base64. */
final class RawSummaries {
  private final Site site;
  private final JobFinder finder;
  private final boolean force;
  private final boolean base64;
  private final Map<JobId, String> texts = new HashMap<>();
  private final Map<JobId, Failure> failures = new HashMap<>();

  RawSummaries(Site site, Optional<String> cluster, boolean force, boolean base64) {
    this.site = site;
    this.finder = new JobFinder(site, cluster);
    this.force = force;
    this.base64 = base64;
  }

  /** Prints what it can, in the order of {@code ids}, and returns whether that was all. */
  boolean print(List<JobId> ids) {
    if (!force) {
      readStored(ids);
    }
    List<JobId> rest =
        ids.stream().filter(id -> !texts.containsKey(id) && !failures.containsKey(id)).toList();
    if (!rest.isEmpty()) {
      compute(rest);
    }
    for (JobId id : ids) {
      Failure failure = failures.get(id);
      if (failure == null) {
        site.out().println(texts.get(id));
      } else if (ids.size() == 1) {
        throw failure;
      } else {
        site.out().flush();
        site.log().warn(Failure.reason(failure));
      }
    }
    return failures.isEmpty();
  }

  private void readStored(List<JobId> ids) {
    Map<JobId, Row> rows = find(ids, Sacct.BRIEF);
    Map<Row, Js1> stored = finder.stored(List.copyOf(rows.values()));
    rows.forEach(
        (id, row) -> {
          Js1 comment = stored.get(row);
          // A marker has no JSON. The job's allocation, or data that came later, gives it.
          if (comment != null && (base64 || !comment.isMarker())) {
            try {
              texts.put(id, text(comment));
            } catch (Failure e) {
              failures.put(
                  id,
                  new Failure(
                      "job " + id + ": " + Failure.reason(e) + ". Use -f to compute it afresh.",
                      e));
            }
          }
        });
  }

  private void compute(List<JobId> ids) {
    Map<JobId, Row> rows = find(ids, site.sacct().measurable());
    Pipeline pipeline = site.pipeline();
    Iterator<Measurement> measurements =
        pipeline.measure(rows.values().stream().map(Row::job).toList()).iterator();
    for (JobId id : rows.keySet()) {
      Measurement measurement = measurements.next();
      Job job = measurement.job();
      if (measurement instanceof Measurement.Measured measured && measured.summary().incomplete()) {
        site.log().warn("the data of job " + id + " is incomplete: " + measured.extent());
      }
      switch (measurement) {
        case Measurement.Failed failed ->
            failures.put(
                id,
                new Failure(
                    "no summary for job " + id + ": " + Failure.reason(failed.cause()),
                    failed.cause()));
        case Measurement.NoData _ when !base64 ->
            failures.put(
                id,
                new Failure(
                    "no data for job "
                        + id
                        + ": "
                        + new Absence(site.prometheus())
                            .of(job, site.clock().instant())
                            .explanation()));
        case Measurement.TooShort _ when !base64 ->
            texts.put(
                id,
                json(
                    SummaryJson.write(
                        new Summary(Map.of(), job.seconds(), job.allocation().gpus(), false))));
        case Measurement.Measured measured when !base64 ->
            texts.put(id, json(SummaryJson.write(measured.summary())));
        default -> texts.put(id, pipeline.comments(List.of(measurement)).getFirst().payload());
      }
    }
  }

  private Map<JobId, Row> find(List<JobId> ids, List<Field> fields) {
    JobFinder.Answer answer = finder.ask(ids, fields);
    Map<JobId, Row> rows = new LinkedHashMap<>();
    for (JobId id : ids) {
      try {
        rows.put(id, answer.job(id));
      } catch (Failure e) {
        failures.put(id, e);
      }
    }
    return rows;
  }

  private String text(Js1 comment) {
    if (comment.isMarker()) {
      return comment.payload();
    }
    Json.Obj document = comment.document();
    return base64 ? comment.payload() : json(document);
  }

  private static String json(Json.Obj document) {
    return JsonWriter.sorted(SummaryJson.classicKeys(document));
  }
}
