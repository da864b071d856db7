package jobstats.web.upload;

import java.time.Instant;
import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.fault.Printable;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.web.bundle.Bundle;
import jobstats.web.bundle.BundleTime;
import jobstats.web.bundle.EnergyBasis;
import jobstats.web.bundle.Rating;

/**
 * A kept bundle, as its list shows it. Its text is anyone's.
 *
 * @param bytes what it takes of the quota
 * @param kwh with PUE, unlike {@code joules}
 * @param whole false for an entry of an earlier release, which lacks some of these
 */
public record Upload(
    String id,
    String fileName,
    long bytes,
    Instant kept,
    String jobId,
    BundleTime started,
    double seconds,
    EnergyBasis basis,
    OptionalDouble kwh,
    OptionalDouble joules,
    Optional<Rating> efficiency,
    boolean whole) {
  private static final int VERSION = 2;

  static Upload of(String id, String fileName, long bytes, Instant kept, Bundle bundle) {
    return new Upload(
        id,
        fileName,
        bytes,
        kept,
        Printable.excerpt(bundle.jobId(), 40),
        new BundleTime(Printable.excerpt(bundle.started().text(), 40), bundle.started().utc()),
        bundle.seconds(),
        bundle.basis(),
        bundle.jobKwh(),
        bundle.joules(),
        bundle.efficiency(),
        true);
  }

  static Upload of(String id, Json json) {
    return new Upload(
        id,
        json.at("file").text().orElse(""),
        (long) json.at("bytes").number().orElse(0),
        Instant.ofEpochSecond((long) json.at("kept").number().orElse(0)),
        json.at("job").text().orElse(""),
        new BundleTime(json.at("started").text().orElse(""), json.at("utc").equals(Json.of(true))),
        json.at("seconds").number().orElse(0),
        new EnergyBasis(json.at("basis").text().orElse("")),
        json.at("kwh").number(),
        json.at("joules").number(),
        Rating.of(json.at("efficiency").number().orElse(-1), json.at("label").text()),
        json.at("version").number().orElse(0) >= VERSION);
  }

  Json json() {
    Fields fields =
        Json.object()
            .put("file", fileName)
            .put("bytes", bytes)
            .put("kept", kept.getEpochSecond())
            .put("job", jobId)
            .put("started", started.text())
            .put("utc", Json.of(started.utc()))
            .put("seconds", seconds, 3)
            .put("basis", basis.words())
            .put("kwh", kwh, 12)
            .put("joules", joules, 3)
            .put("version", VERSION);
    efficiency.ifPresent(
        rating -> fields.put("efficiency", rating.ratio(), 4).put("label", rating.label().name()));
    return fields.build();
  }
}
