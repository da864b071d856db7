package jobstats.cli.advise;

import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.insight.advice.Advice;
import jobstats.insight.advice.History;
import jobstats.insight.advice.ResourceRequest;
import jobstats.insight.advice.Savings;
import jobstats.insight.script.Change;

/** Advice on a script, for programs. */
final class AdviceJson {
  private AdviceJson() {}

  static Json of(NamedAdvice named, QueueWaits waits) {
    Optional<Advice> advice = named.advice();
    List<Change> changes = named.changes();
    History history = named.history();
    Fields fields =
        Json.object()
            .put("name", named.name())
            .put("runs", history.ended().size())
            .put("slurm_counted_runs", history.countedRuns())
            .put(
                "sbatch",
                Json.array(
                    changes.stream().flatMap(change -> change.word().stream()).map(Json::of)))
            .put(
                "remove",
                Json.array(
                    changes.stream()
                        .filter(change -> change.value().isEmpty())
                        .map(change -> Json.of(change.option().spelling()))))
            .put("lines", Json.array(named.lines().stream().map(Json::of)))
            .put(
                "would_have_failed",
                advice.map(known -> history.failuresIn(known.advised())).orElse(0L));
    advice.ifPresent(
        known -> {
          Savings saved = Savings.of(known);
          fields
              .put("now", size(known.job().current()))
              .put("advised", size(known.advised()))
              .put(
                  "saved",
                  Json.object()
                      .put("limit_hours", saved.limitHours(), 2)
                      .put("core_hours", saved.coreHours(), 2)
                      .put("gpu_hours", saved.gpuHours(), 2)
                      .put("memory_gb_hours", saved.gigabyteHours(), 2))
              .put("remarks", Json.array(known.sentences().stream().map(Json::of)));
        });
    return fields.putIfAny("waits", waits.json()).build();
  }

  private static Fields size(ResourceRequest size) {
    return Json.object()
        .put("partition", size.partition())
        .put("nodes", size.nodes())
        .put("cores", size.cpus())
        .put("gpus", size.gpus())
        .put("gpu_type", size.gpuType())
        .putOrNull(
            "memory_bytes", DoubleStream.of(size.bytes()).filter(bytes -> bytes > 0).findAny(), 0)
        .putOrNull(
            "time_minutes",
            DoubleStream.of(size.seconds() / 60.0).filter(minutes -> minutes > 0).findAny(),
            0);
  }
}
