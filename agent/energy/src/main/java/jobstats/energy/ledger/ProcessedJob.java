package jobstats.energy.ledger;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.csv.TimeColumn;
import jobstats.core.json.Json;
import jobstats.energy.carbon.Intensity;

/**
 * One attempt of an ended job, with what it used.
 *
 * @param mix percent by fuel; empty if it is not known
 */
public record ProcessedJob(
    String id,
    String cpuProfile,
    Instant start,
    Instant end,
    double kwh,
    OptionalDouble grams,
    Map<String, Double> mix) {
  /** What tells a job from its other attempts, and from a later one with the same id. */
  record Key(String id, Instant start) {}

  Key key() {
    return new Key(id, start);
  }

  static List<ProcessedJob> of(List<LedgerEntry> entries) {
    // As one column, so that any date can settle whether the day comes first in all.
    List<Instant> times =
        new TimeColumn(
                entries.stream()
                    .flatMap(entry -> Stream.of(entry.text("start_time"), entry.text("end_time")))
                    .toList(),
                ZoneOffset.UTC,
                (cell, problem) ->
                    entries
                        .get(cell / 2)
                        .damage("has a bad time: " + problem.replaceFirst("\\.$", "")))
            .read();
    return IntStream.range(0, entries.size())
        .mapToObj(i -> of(entries.get(i), times.get(2 * i), times.get(2 * i + 1)))
        .toList();
  }

  private static ProcessedJob of(LedgerEntry entry, Instant start, Instant end) {
    Map<String, Double> mix = new LinkedHashMap<>();
    entry
        .at("generation_mix")
        .members()
        .forEach(
            (fuel, percent) ->
                mix.put(fuel.strip().toLowerCase(Locale.ROOT), entry.number(fuel, percent)));
    OptionalDouble grams =
        entry.at("emissions") == Json.Word.NULL
            ? OptionalDouble.empty()
            : OptionalDouble.of(entry.number("emissions"));
    return new ProcessedJob(
        entry.text("job_id"),
        entry.optionalText("cpu_profile_name").orElse(""),
        start,
        end,
        entry.number("energy"),
        grams,
        mix);
  }

  Json json() {

    return Json.object()
        .put("job_id", id)
        .put("cpu_profile_name", cpuProfile)
        .put("start_time", start.toString())
        .put("end_time", end.toString())
        .put("energy", kwh, 12)
        .put("emissions", grams, 9)
        .put("generation_mix", Intensity.json(mix))
        .build();
  }
}
