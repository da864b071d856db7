package jobstats.cli.show;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.cli.command.Site;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.NamedJobs;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.js1.Js1Fitter;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.prometheus.Absence;
import jobstats.core.prometheus.Fetch;
import jobstats.core.summary.Summary;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Effort;
import jobstats.insight.assessment.SummaryFinder;
import jobstats.insight.assessment.SummaryLookup;

/** Prints summaries for programs to read, as JSON or in base64. */
final class RawSummaries {
  private final Site site;
  private final JobRepository source;
  private final boolean force;
  private final boolean base64;
  private final Map<JobId, String> texts = new HashMap<>();
  private final Map<JobId, Failure> failures = new HashMap<>();

  RawSummaries(Site site, Optional<String> cluster, boolean force, boolean base64) {
    this.site = site;
    this.source = site.jobs(cluster);
    this.force = force;
    this.base64 = base64;
  }

  /** Prints what it can, in the order of {@code ids}, and returns whether that was all. */
  boolean print(List<JobId> ids) {
    // What is stored needs none of the fields that cost further exchanges with slurmdbd.
    if (!force) {
      answer(ids, false);
    }
    List<JobId> rest =
        ids.stream().filter(id -> !texts.containsKey(id) && !failures.containsKey(id)).toList();
    if (!rest.isEmpty()) {
      answer(rest, true);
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

  private void answer(List<JobId> ids, boolean measure) {
    Map<JobId, Attempt> attempts = find(ids, measure);
    List<Row> rows =
        attempts.values().stream().flatMap(attempt -> attempt.rows().stream()).toList();
    Map<Job, SummaryLookup> found = force ? new HashMap<>() : site.summaries().stored(rows, false);
    if (measure) {
      found.putAll(
          SummaryFinder.measured(
              SummaryLookup.worthMeasuring(rows, found),
              site.metrics(),
              new Fetch(site.metrics())));
    }
    if (measure && !base64) {
      count(attempts, found);
    }
    attempts.forEach(
        (id, attempt) -> {
          try {
            if (measure || attempt.rows().size() == 1) {
              text(id, attempt.job(), SummaryLookup.of(attempt, found), measure)
                  .ifPresent(text -> texts.put(id, text));
            }
          } catch (Failure e) {
            failures.put(id, e);
          }
        });
  }

  /** Answers for the jobs of which only Slurm knows, and takes them out of {@code attempts}. */
  private void count(Map<JobId, Attempt> attempts, Map<Job, SummaryLookup> found) {
    SummaryLookup unmonitored = new SummaryLookup.Missing(SummaryLookup.Cause.NOT_MONITORED, "");
    List<JobId> ids =
        attempts.entrySet().stream()
            .filter(job -> SummaryLookup.of(job.getValue(), found).equals(unmonitored))
            .map(Map.Entry::getKey)
            .toList();
    if (ids.isEmpty()) {
      return;
    }
    Iterator<Assessment> counted =
        site.assessments()
            .withoutEnergy()
            .of(ids.stream().map(attempts::remove).toList(), Effort.FRESH)
            .iterator();
    ids.forEach(id -> texts.put(id, JsonWriter.sorted(CountsJson.of(counted.next()))));
  }

  private Map<JobId, Attempt> find(List<JobId> ids, boolean measure) {
    Map<JobId, Attempt> attempts = new LinkedHashMap<>();
    try (NamedJobs jobs = source.named(ids, measure ? Detail.MEASURABLE : Detail.BRIEF)) {
      for (JobId id : ids) {
        try {
          Attempt attempt = jobs.attempts(id).getLast();
          attempts.put(id, attempt);
          if (jobs.hasParts(id) && measure == force) {
            String part =
                jobs.isArray(id)
                    ? " is an array, and this is its task "
                    : " has several components, and this is ";
            site.log().info("job " + id + part + attempt.job().label() + " alone.");
          }
        } catch (Failure e) {
          failures.put(id, e);
        }
      }
    }
    return attempts;
  }

  /**
   * Empty if only measuring can tell. A marker has no JSON: the allocation, or data that came
   * later, gives it.
   */
  private Optional<String> text(JobId id, Job job, SummaryLookup lookup, boolean measured) {
    return switch (lookup) {
      case SummaryLookup.Found found -> {
        if (found.stored().isEmpty() && found.summary().seen().incomplete()) {
          site.log().warn("the data of job " + id + " is incomplete, as its report shows.");
        }
        yield Optional.of(
            base64
                ? found.stored().orElseGet(() -> Js1Fitter.fitted(found.document())).payload()
                : json(found.document()));
      }
      case SummaryLookup.Missing(SummaryLookup.Cause cause, String detail) ->
          switch (cause) {
            case CORRUPT ->
                throw new Failure("job " + id + ": " + detail + ". Use -f to compute it afresh.");
            case FAILED -> throw new Failure("no summary for job " + id + ": " + detail);
            case NOT_MONITORED ->
                throw new Failure(
                    "this site stores no summaries. `jobstats "
                        + id
                        + "` shows Slurm's own counts.");
            case TOO_SHORT ->
                Optional.of(
                        base64 ? Js1.SHORT.payload() : json(SummaryJson.write(Summary.empty(job))))
                    .filter(_ -> base64 || measured);
            case NO_DATA, NOT_STORED -> {
              if (measured && !base64) {
                String why = new Absence(site.prometheus()).of(job, site.clock().instant());
                throw new Failure("no data for job " + id + ": " + why);
              }
              yield Optional.of(Js1.NONE.payload())
                  .filter(_ -> base64 && cause == SummaryLookup.Cause.NO_DATA);
            }
          };
    };
  }

  private static String json(Json.Obj document) {
    return JsonWriter.sorted(SummaryJson.classicKeys(document));
  }
}
