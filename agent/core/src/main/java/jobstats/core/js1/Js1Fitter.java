package jobstats.core.js1;

import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.core.summary.Activity;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.OtherMemory;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;

/**
 * Leaves out of a summary what only describes its job, where that makes it fit. What may explain a
 * fault or a slow run always stays.
 */
public final class Js1Fitter {
  /**
   * Scripts read summaries with {@code sacct -o admincomment%250}, and fail on one that is cut off.
   */
  private static final int USUAL_WIDTH = 250;

  // These are a little under the limits of the built-in notes.
  private static final double CROWDED = 1.4;
  private static final double STARVED_LOAD = 50;
  private static final double HEAVY_BYTES_PER_SECOND = 75e6;
  private static final double HEAVY_OPERATIONS_PER_SECOND = 250;
  private static final double LONG_IO_WAIT = 10;
  private static final double NEARLY_FULL = 0.85;

  /** Advice leaves room for a fifth more memory. */
  private static final double HEADROOM = 1.2;

  private static final double GIBIBYTE = 1 << 30;

  private Js1Fitter() {}

  public static Js1 fitted(Json.Obj document) {
    Js1 whole = Js1.of(document);
    if (!whole.fitsColumn()) {
      return withinColumn(document).orElse(whole);
    }
    int length = whole.toString().length();
    // What can be left out is never longer than this.
    if (length <= USUAL_WIDTH || length > 4 * USUAL_WIDTH) {
      return whole;
    }
    Summary summary = SummaryJson.read(document);
    Json.Obj lean =
        summary.nodes().values().stream().anyMatch(Js1Fitter::needsOtherMemory)
            ? document
            : without(document, FindingsJson.MEMORIES);
    if (lean.equals(document) && summary.activity().equals(Activity.NONE)) {
      return whole;
    }
    List<Activity> choices = choices(summary);
    // Where nothing would make it fit, nothing is left out.
    return withinWidth(lean, choices.getLast())
        .map(
            least ->
                withinWidth(document, summary.activity())
                    .or(
                        () ->
                            choices.stream()
                                .flatMap(some -> withinWidth(lean, some).stream())
                                .findFirst())
                    .orElse(least))
        .orElse(whole);
  }

  private static boolean needsOtherMemory(NodeUsage node) {
    OtherMemory other = node.otherMemory();
    double used = node.usedMemory().orElse(0);
    double libraries = node.gpus().isEmpty() ? 0 : OtherMemory.GPU_LIBRARIES;
    return other.resident() > Math.max(HEADROOM * used, used + libraries)
        || other.resident() > NEARLY_FULL * node.totalMemory().orElse(0)
        || other.swap() > GIBIBYTE / 2;
  }

  /** The most telling first, and the shortest last. */
  private static List<Activity> choices(Summary summary) {
    Activity all = summary.activity();
    Map<String, Double> first =
        all.programs().entrySet().stream()
            .limit(1)
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    OptionalDouble none = OptionalDouble.empty();
    // Without its traffic, time alone would read as time without I/O.
    OptionalDouble alone = all.traffic().isEmpty() ? all.aloneShare() : none;
    boolean programs = needsPrograms(summary);
    boolean traffic = needsTraffic(summary);
    return Stream.of(
            all,
            new Activity(all.programs(), all.runningThreads(), Map.of(), alone),
            new Activity(all.programs(), none, all.traffic(), all.aloneShare()),
            new Activity(first, all.runningThreads(), Map.of(), alone),
            new Activity(first, all.runningThreads(), Map.of(), none),
            new Activity(first, none, Map.of(), none),
            Activity.NONE)
        .filter(
            some ->
                !programs
                    || (some.programs().keySet().containsAll(first.keySet())
                        && some.runningThreads().equals(all.runningThreads())))
        .filter(some -> !traffic || some.traffic().equals(all.traffic()))
        .distinct()
        .toList();
  }

  /** Whether its threads waited for cores, or a single one worked beside a GPU that waited. */
  private static boolean needsPrograms(Summary summary) {

    double cpuSeconds = 0;
    DoubleSummaryStatistics loads = new DoubleSummaryStatistics();
    for (NodeUsage node : summary.nodes().values()) {

      cpuSeconds += node.cpuSeconds().orElse(0);
      node.gpus().values().forEach(gpu -> gpu.utilization().ifPresent(loads));
    }
    double busy = cpuSeconds / runSeconds(summary);
    double busiest = summary.activity().programs().values().stream().findFirst().orElse(0.0);
    return summary.activity().runningThreads().orElse(0) > CROWDED * Math.max(0.8, busy)
        || (loads.getCount() > 0
            && loads.getAverage() < STARVED_LOAD
            && busiest > 0.8
            && busiest < 1.35
            && busy < 2);
  }

  /** A job with one GPU has no room for traffic that is too light to have slowed it. */
  private static boolean needsTraffic(Summary summary) {
    double alone = runSeconds(summary) * summary.activity().aloneShare().orElse(1);
    return summary.gpus() != 1
        || summary.symptoms().getOrDefault(Symptom.IO_WAIT, 0.0) >= LONG_IO_WAIT
        || summary.activity().traffic().entrySet().stream()
            .filter(one -> !one.getKey().isNetwork())
            .map(Map.Entry::getValue)
            .anyMatch(
                traffic ->
                    traffic.read() + traffic.written() >= HEAVY_BYTES_PER_SECOND * alone
                        || traffic.operations() >= HEAVY_OPERATIONS_PER_SECOND * alone);
  }

  private static double runSeconds(Summary summary) {
    return (double) Math.max(1, summary.seconds() - summary.suspended());
  }

  private static Optional<Js1> withinWidth(Json.Obj document, Activity activity) {
    Json.Obj shorter = ActivityJson.replaced(document, activity);
    // With sorted keys, most summaries are some eight characters shorter.
    return Stream.of(sorted(shorter), shorter)
        .map(Js1::of)
        .filter(comment -> comment.toString().length() <= USUAL_WIDTH)
        .findFirst();
  }

  private static Json sorted(Json json) {
    if (!(json instanceof Json.Obj)) {
      return json;
    }
    Map<String, Json> fields = new TreeMap<>(json.members());
    fields.replaceAll((_, value) -> sorted(value));
    return new Json.Obj(fields);
  }

  /**
   * A very wide job does without its GPUs' details and its other memory, rather than without a
   * summary.
   */
  private static Optional<Js1> withinColumn(Json.Obj document) {
    Map<String, Json> nodes = new LinkedHashMap<>(document.at("nodes").members());
    nodes.replaceAll(
        (_, node) -> {
          Map<String, Json> fields = new LinkedHashMap<>(node.members());
          fields.keySet().retainAll(SummaryJson.NODE_KEYS);
          return new Json.Obj(fields);
        });
    Json.Obj plain = document.with("nodes", new Json.Obj(nodes));
    return Stream.of(plain, without(plain, FindingsJson.MEMORIES))
        .distinct()
        .filter(less -> !less.equals(document))
        .map(Js1::of)
        .filter(Js1::fitsColumn)
        .findFirst();
  }

  private static Json.Obj without(Json.Obj document, String key) {
    Map<String, Json> fields = new LinkedHashMap<>(document.fields());
    fields.remove(key);
    return new Json.Obj(fields);
  }
}
