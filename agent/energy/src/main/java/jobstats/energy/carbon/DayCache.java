package jobstats.energy.carbon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.file.AtomicFile;
import jobstats.core.file.TextFile;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;

/** Caches the API's answers in one file a day. Its faults are ignored. */
record DayCache(Path directory, Log log) {
  private static final int MAX_BYTES = 1 << 20;

  /** The half hours that end in one day, as they were known at {@code fetched}. */
  record Day(long fetched, List<Period> periods) {}

  Optional<Day> read(long day) {
    try {
      Json json = JsonReader.read(TextFile.readUtf8(file(day), MAX_BYTES), file(day).toString());
      return Optional.of(
          new Day(
              (long) json.at("fetched").number().orElse(0),
              BritishAnswer.periods(json, Json.Word.NULL)));
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  void write(long day, Day content) {
    Json json =
        Json.object()
            .put("fetched", content.fetched())
            .put("data", Json.objects(content.periods(), BritishAnswer::of))
            .build();

    try {
      Files.createDirectories(directory);
      AtomicFile.replace(file(day), JsonWriter.compact(json));
    } catch (IOException | Failure e) {
      log.debug("no cache in " + directory + ": " + Failure.reason(e));
    }
  }

  private Path file(long day) {
    return directory.resolve(LocalDate.ofEpochDay(day) + ".json");
  }
}
