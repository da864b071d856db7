package jobstats.energy.carbon;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;

/** Reads and writes the half hours of the Carbon Intensity API. */
final class BritishAnswer {
  private BritishAnswer() {}

  /** The half hours that have an intensity. {@code mixes} is the answer with the national mix. */
  static List<Period> periods(Json answer, Json mixes) {
    Map<Json, Json> mixByStart = new HashMap<>();
    entries(mixes).forEach(entry -> mixByStart.put(entry.at("from"), entry));
    List<Period> periods = new ArrayList<>();
    for (Json entry : entries(answer)) {
      // The API gives an actual of 0 where its meters failed. A region's forecast can truly be 0.
      OptionalDouble actual = entry.at("intensity").at("actual").number();
      OptionalDouble grams =
          actual.orElse(0) > 0 ? actual : entry.at("intensity").at("forecast").number();
      long start = time(entry.at("from"));
      long end = time(entry.at("to"));
      if (grams.orElse(-1) >= 0 && grams.orElse(-1) <= Carbon.MAX_INTENSITY && end > start) {
        periods.add(
            new Period(
                start,
                end,
                new Intensity(
                    grams.orElseThrow(), mix(mixByStart.getOrDefault(entry.at("from"), entry)))));
      }
    }
    return periods;
  }

  /** The period in the API's own form. */
  static Fields of(Period period) {
    Json mix =
        Json.objects(
            period.intensity().mix().entrySet(),
            fuel -> Json.object().put("fuel", fuel.getKey()).put("perc", fuel.getValue(), 3));
    return Json.object()
        .put("from", spelling(period.start()))
        .put("to", spelling(period.end()))
        .put("intensity", Json.object().put("forecast", period.intensity().gramsPerKwh(), 3))
        .put("generationmix", mix);
  }

  static String spelling(long time) {
    return Instant.ofEpochSecond(time).toString().substring(0, 16) + "Z";
  }

  /** A region wraps its list in an object, which the API's manual draws inside an array. */
  private static List<Json> entries(Json answer) {
    Json data = answer.at("data");
    List<Json> outer = data instanceof Json.Obj ? List.of(data) : data.elements();
    return outer.stream()
        .flatMap(
            item ->
                item.members().containsKey("from")
                    ? Stream.of(item)
                    : item.at("data").elements().stream())
        .toList();
  }

  private static Map<String, Double> mix(Json entry) {
    Map<String, Double> mix = new LinkedHashMap<>();
    for (Json share : entry.at("generationmix").elements()) {
      share
          .at("fuel")
          .text()
          .ifPresent(
              fuel -> share.at("perc").number().ifPresent(percent -> mix.put(fuel, percent)));
    }
    return mix.values().stream().anyMatch(percent -> percent > 0) ? mix : Map.of();
  }

  private static long time(Json time) {
    String text = time.text().orElse("");
    try {
      return OffsetDateTime.parse(text).toEpochSecond();
    } catch (DateTimeException e) {
      throw new Failure("its answer has the time " + Printable.quoted(text), e);
    }
  }
}
