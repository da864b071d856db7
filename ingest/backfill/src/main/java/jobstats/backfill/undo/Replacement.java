package jobstats.backfill.undo;

import java.util.function.Supplier;
import jobstats.backfill.goal.Verdict;
import jobstats.core.fault.Failure;
import jobstats.core.job.ClusterName;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;

/** One attempt's comment before and after. In the file it is one line of JSON. */
record Replacement(String cluster, long rawId, long start, long end, String old, String fresh) {
  static Replacement of(Verdict.Put put) {
    Job job = put.row().job();
    return new Replacement(
        job.cluster(),
        job.rawId(),
        put.row().recordedStart(),
        job.end(),
        put.old(),
        put.comment().toString());
  }

  /** Reads a line, which errors call {@code where}. */
  static Replacement parse(String line, String where) {
    Json json = JsonReader.read(line, where);
    Supplier<Failure> wrong = () -> new Failure(where + " is not a line that --redo all saved");
    return new Replacement(
        ClusterName.checked(json.at("cluster").text().orElseThrow(wrong)),
        (long) json.at("job").number().orElseThrow(wrong),
        (long) json.at("start").number().orElseThrow(wrong),
        (long) json.at("end").number().orElseThrow(wrong),
        json.at("old").text().orElseThrow(wrong),
        json.at("new").text().orElseThrow(wrong));
  }

  String line() {
    return JsonWriter.compact(
            Json.object()
                .put("cluster", cluster)
                .put("job", rawId)
                .put("start", start)
                .put("end", end)
                .put("old", old)
                .put("new", fresh)
                .build())
        + "\n";
  }

  boolean isOf(Row row) {
    return row.job().rawId() == rawId && row.recordedStart() == start && row.job().end() == end;
  }
}
