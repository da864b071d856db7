package jobstats.core.js1;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.summary.Activity;
import jobstats.core.summary.Channel;
import jobstats.core.summary.Traffic;

/** Between an {@link Activity} and its top-level keys. */
final class ActivityJson {
  private static final String PROGRAMS = "ran";
  private static final String THREADS = "threads";
  private static final String TRAFFIC = "io";
  private static final String ALONE = "alone";

  private ActivityJson() {}

  static void write(Activity activity, Fields top) {
    Fields programs = Json.object();
    activity.programs().forEach((name, cores) -> programs.put(name, cores, cores < 10 ? 2 : 1));
    Fields traffic = Json.object();
    for (Channel channel : Channel.values()) {
      Traffic through = activity.traffic().get(channel);
      if (through != null) {
        traffic.put(
            channel.key(),
            Json.array(
                Stream.of(through.read(), through.written(), through.operations())
                    .limit(through.operations() > 0 ? 3 : 2)
                    .map(amount -> Json.of(amount, 0))));
      }
    }
    top.putIfAny(PROGRAMS, programs)
        .put(THREADS, activity.runningThreads(), 1)
        .putIfAny(TRAFFIC, traffic)
        .put(ALONE, activity.aloneShare(), 2);
  }

  static Json.Obj replaced(Json.Obj document, Activity activity) {
    Fields top = Json.object();
    document
        .fields()
        .forEach(
            (key, value) -> {
              if (!List.of(PROGRAMS, THREADS, TRAFFIC, ALONE).contains(key)) {
                top.put(key, value);
              }
            });
    write(activity, top);
    return top.build();
  }

  static Activity read(Json.Obj document) {
    return new Activity(
        programs(document.at(PROGRAMS).members()),
        SummaryJson.amount(document.at(THREADS)),
        traffic(document.at(TRAFFIC)),
        SummaryJson.share(document.at(ALONE)));
  }

  private static Map<String, Double> programs(Map<String, Json> stored) {
    if (stored.isEmpty()) {
      return Map.of();
    }
    Map<String, Double> cores = new HashMap<>();
    stored.forEach(
        (name, value) -> SummaryJson.amount(value).ifPresent(busy -> cores.put(name, busy)));
    return Activity.busiest(cores);
  }

  private static Map<Channel, Traffic> traffic(Json stored) {
    if (stored == Json.Word.NULL) {
      return Map.of();
    }
    Map<Channel, Traffic> traffic = new EnumMap<>(Channel.class);
    for (Channel channel : Channel.values()) {
      double[] amounts =
          stored.at(channel.key()).elements().stream()
              .limit(3)
              .mapToDouble(value -> SummaryJson.amount(value).orElse(-1))
              .toArray();
      if (amounts.length >= 2 && Arrays.stream(amounts).allMatch(amount -> amount >= 0)) {
        traffic.put(
            channel, new Traffic(amounts[0], amounts[1], amounts.length > 2 ? amounts[2] : 0));
      }
    }
    return traffic;
  }
}
