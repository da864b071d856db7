package jobstats.insight.digest;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import jobstats.core.fault.Failure;
import jobstats.core.file.AtomicFile;
import jobstats.core.file.TextFile;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;

/** Who was told and when, in one file for each cluster. */
final class DigestState {
  private static final int FORMAT = 1;
  private static final int MAX_BYTES = 32 << 20;

  private final Path file;
  private final SortedMap<String, Told> told = new TreeMap<>();

  /** The last mail to somebody, with the waste that it spoke of, and how many there have been. */
  record Told(long time, double coreHours, double gpuHours, long mails) {}

  /** A file that cannot be read is a failure, as to go on would tell everybody again. */
  DigestState(Path file) {
    this.file = file;
    if (Files.notExists(file)) {
      return;
    }
    Json json = JsonReader.read(TextFile.readUtf8(file, MAX_BYTES), file.toString());
    if (!json.at("format").equals(Json.of(FORMAT))) {
      throw new Failure(
          file + " is not the digest's state of this release. Upgrade, or move it away.");
    }
    json.at("told")
        .members()
        .forEach(
            (key, entry) ->
                told.put(
                    key,
                    new Told(
                        (long) number(entry, "time"),
                        number(entry, "core_hours"),
                        number(entry, "gpu_hours"),
                        (long) number(entry, "mails"))));
  }

  Optional<Told> of(String key) {
    return Optional.ofNullable(told.get(key));
  }

  List<String> toldAfter(long time) {
    return told.entrySet().stream()
        .filter(entry -> entry.getValue().time() > time)
        .map(Map.Entry::getKey)
        .toList();
  }

  void record(String key, long time, Totals sums) {
    told.put(
        key,
        new Told(
            time,
            sums.get(Summand.WASTED_CORE_HOURS),
            sums.get(Summand.WASTED_GPU_HOURS),
            of(key).map(Told::mails).orElse(0L) + 1));
    write();
  }

  void write() {
    Fields entries = Json.object();
    told.forEach(
        (key, one) ->
            entries.put(
                key,
                Json.object()
                    .put("time", one.time())
                    .put("core_hours", one.coreHours(), 3)
                    .put("gpu_hours", one.gpuHours(), 3)
                    .put("mails", one.mails())));
    AtomicFile.replace(
        file,
        JsonWriter.compact(Json.object().put("format", FORMAT).put("told", entries).build())
            + "\n");
  }

  private static double number(Json entry, String key) {
    return entry.at(key).number().orElse(0);
  }
}
