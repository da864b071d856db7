package jobstats.web.upload;

import java.time.Instant;
import java.util.OptionalDouble;
import jobstats.core.json.Json;
import jobstats.web.bundle.EfficiencyLabel;

/**
 * A kept bundle, as its list shows it. Its text is anyone's.
 *
 * @param bytes what it takes of the quota
 */
public record Upload(
    String id,
    String fileName,
    long bytes,
    Instant kept,
    String jobId,
    String started,
    double seconds,
    OptionalDouble joules,
    OptionalDouble efficiency) {
  static Upload of(String id, Json json) {
    return new Upload(
        id,
        json.at("file").text().orElse(""),
        (long) json.at("bytes").number().orElse(0),
        Instant.ofEpochSecond((long) json.at("kept").number().orElse(0)),
        json.at("job").text().orElse(""),
        json.at("started").text().orElse(""),
        json.at("seconds").number().orElse(0),
        json.at("joules").number(),
        EfficiencyLabel.plausible(json.at("efficiency").number().orElse(-1)));
  }

  Json json() {
    return Json.object()
        .put("file", fileName)
        .put("bytes", bytes)
        .put("kept", kept.getEpochSecond())
        .put("job", jobId)
        .put("started", started)
        .put("seconds", seconds, 3)
        .put("joules", joules, 3)
        .put("efficiency", efficiency, 4)
        .build();
  }
}
