package jobstats.backfill.goal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Metrics;
import jobstats.core.prometheus.QueryFailure;
import jobstats.core.store.Store;
import jobstats.energy.job.EnergyJson;

/** Adds the energy key to stored summaries that lack it, and changes nothing else. */
public record AddEnergy(Store store, Pipeline pipeline, Metrics prometheus, Config config)
    implements Goal {
  @Override
  public String condition() {
    return "TRUE";
  }

  @Override
  public List<Verdict> judge(List<Row> rows) {
    List<Verdict> verdicts = new ArrayList<>();
    Map<Row, Js1> bare = new LinkedHashMap<>();
    Iterator<Optional<Js1>> entries = store.stored(rows).iterator();
    for (Row row : rows) {
      Js1 stored = entries.next().orElse(Js1.NONE);
      if (!stored.isMarker()) {
        objection(row, stored).ifPresentOrElse(verdicts::add, () -> bare.put(row, stored));
      }
    }
    Map<Job, Js1> byJob = new HashMap<>();
    bare.forEach((row, stored) -> byJob.put(row.job(), stored));
    Map<Job, Js1> renewed = pipeline.supplemented(byJob);
    // The pipeline goes on without energy when the server fails, which must not pass for "no data".
    Optional<QueryFailure> outage =
        renewed.size() < byJob.size() ? outage(rows.getFirst().job()) : Optional.empty();
    bare.forEach(
        (row, stored) -> {
          Js1 comment = renewed.get(row.job());
          verdicts.add(
              comment != null
                  ? new Verdict.Put(row, comment, stored.toString())
                  : outage.isPresent()
                      ? new Verdict.Fail(row, outage.get())
                      : new Verdict.Leave(
                          row,
                          JobOutcome.NO_DATA,
                          "its energy is unknown, or the column has no room for it"));
        });
    return verdicts;
  }

  private Optional<Verdict> objection(Row row, Js1 stored) {
    try {
      // A measured value must not give way to an estimate once its samples have expired.
      if (stored.document().at(EnergyJson.KEY) != Json.Word.NULL) {
        return Optional.of(new Verdict.Leave(row, JobOutcome.KEPT, "it has its energy"));
      }
    } catch (Failure e) {
      return Optional.of(new Verdict.Fail(row, e));
    }
    return Summarise.isShadowed(config, row)
        ? Optional.of(new Verdict.Leave(row, JobOutcome.KEPT, Summarise.SHADOWED))
        : Optional.empty();
  }

  private Optional<QueryFailure> outage(Job job) {
    try {
      prometheus.query("count(up)", job.end());
      return Optional.empty();
    } catch (QueryFailure e) {
      return Optional.of(e);
    }
  }
}
