package jobstats.backfill.goal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.store.Store;
import jobstats.core.summary.Measurement;

/** Finds where stored summaries differ from what the samples give now. */
public record Compare(Store store, Pipeline pipeline) implements Goal {
  @Override
  public String condition() {
    return "TRUE";
  }

  @Override
  public List<Verdict> judge(List<Row> rows) {
    Map<Row, Js1> stored = new LinkedHashMap<>();
    Iterator<Optional<Js1>> entries = store.stored(rows).iterator();
    rows.forEach(row -> entries.next().ifPresent(summary -> stored.put(row, summary)));
    Iterator<Measurement> measurements =
        pipeline.measure(stored.keySet().stream().map(Row::job).toList()).iterator();
    List<Verdict> verdicts = new ArrayList<>();
    stored.forEach((row, summary) -> verdicts.add(compare(row, summary, measurements.next())));
    return verdicts;
  }

  private static Verdict compare(Row row, Js1 stored, Measurement ours) {
    return switch (ours) {
      case Measurement.Failed failed -> new Verdict.Fail(row, failed.cause());
      case Measurement.NoData _ ->
          new Verdict.Leave(
              row, stored.equals(Js1.NONE) ? JobOutcome.SAME : JobOutcome.NO_DATA, "");
      case Measurement.TooShort brief when brief.fault().isPresent() ->
          new Verdict.Fail(row, brief.fault().get());
      case Measurement.TooShort _ ->
          verdict(
              row,
              stored.equals(Js1.SHORT)
                  ? List.of()
                  : List.of(
                      "stored "
                          + (stored.isMarker() ? stored : "a summary")
                          + ", ours "
                          + Js1.SHORT));
      case Measurement.Measured _ when stored.isMarker() ->
          verdict(row, List.of("stored " + stored + ", ours a summary"));
      case Measurement.Measured measured -> verdict(row, differences(stored, measured));
    };
  }

  private static Verdict verdict(Row row, List<String> differences) {
    return new Verdict.Leave(
        row,
        differences.isEmpty() ? JobOutcome.SAME : JobOutcome.DIFFERENT,
        String.join("\n", differences));
  }

  private static List<String> differences(Js1 stored, Measurement.Measured ours) {
    Json.Obj written = SummaryJson.write(ours.summary());
    Json.Obj rewritten;
    try {
      // Through our own writer, so that spelling and rounding make no difference.
      rewritten = SummaryJson.write(SummaryJson.read(stored.document()));
    } catch (Failure e) {
      return List.of(Failure.reason(e));
    }
    // A GPU detail that only one of the two was set to store is no difference.
    Set<String> keys = nodeKeys(written);
    keys.retainAll(nodeKeys(rewritten));
    keys.addAll(SummaryJson.NODE_KEYS);
    Map<String, String> theirs = figures(rewritten, keys);
    Map<String, String> mine = figures(written, keys);
    String doubt = ours.coverage().whole() ? "" : " (from part of the job)";
    return Stream.concat(theirs.keySet().stream(), mine.keySet().stream())
        .distinct()
        .sorted()
        .filter(path -> !Objects.equals(theirs.get(path), mine.get(path)))
        .map(
            path ->
                Printable.of(path)
                    + ": stored "
                    + theirs.getOrDefault(path, "nothing")
                    + ", ours "
                    + mine.getOrDefault(path, "nothing")
                    + doubt)
        .toList();
  }

  private static Set<String> nodeKeys(Json.Obj document) {
    Set<String> keys = new HashSet<>();
    document.at("nodes").members().values().forEach(node -> keys.addAll(node.members().keySet()));
    return keys;
  }

  private static Map<String, String> figures(Json.Obj document, Set<String> nodeKeys) {
    Map<String, String> figures = new HashMap<>();
    List.of("total_time", "gpus").forEach(key -> collect(key, document.at(key), figures));
    document
        .at("nodes")
        .members()
        .forEach(
            (name, node) ->
                nodeKeys.forEach(
                    key -> collect("nodes." + name + "." + key, node.at(key), figures)));
    return figures;
  }

  private static void collect(String path, Json value, Map<String, String> figures) {
    if (value instanceof Json.Num(String spelling)) {
      figures.put(path, spelling);
    }
    value.members().forEach((key, member) -> collect(path + "." + key, member, figures));
  }
}
