package jobstats.insight.advice;

import java.time.Duration;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import jobstats.core.job.SlurmAmount;
import jobstats.insight.script.BatchScript;

/** A QOS, by the fields of {@code scontrol show assoc_mgr}. Each limit is empty if it sets none. */
record Qos(String name, Map<String, String> fields) {
  OptionalDouble maxSeconds() {
    return BatchScript.timeLimit(fields.getOrDefault("MaxWallPJ", "")).stream()
        .mapToDouble(Duration::toSeconds)
        .findAny();
  }

  /** One entry of a list such as {@code MaxTRESPJ=cpu=8,mem=4096}. Memory is in MiB. */
  OptionalDouble limit(String list, String resource) {
    return Stream.of(fields.getOrDefault(list, "").split(",", -1))
        .filter(entry -> entry.startsWith(resource + "="))
        .flatMapToDouble(
            entry -> SlurmAmount.count(entry.substring(resource.length() + 1)).stream())
        .findAny();
  }
}
