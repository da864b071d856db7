package jobstats.web.bundle;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.json.Json;

/** Reads the estat and eprofile files, which are trees of {@code data} and {@code arch}. */
final class BundleJson {
  private static final int MAX_TEXT = 200;

  private BundleJson() {}

  /** Either file may be missing, as JSON's null. */
  static Bundle read(Json estat, Json eprofile) {
    Json job = estat.at("arch").at("data");
    Json profile = eprofile.at("data").at("data");
    if (job.at("joule(J)").members().isEmpty() && profile.at("etotal(W)").elements().isEmpty()) {
      throw new Failure("the bundle has no estat or eprofile file with energy in it");
    }
    Json head = job.members().isEmpty() ? eprofile : estat;
    double seconds = amount(head.at("duration(sec)")).orElse(0);
    List<Bundle.Device> devices = new ArrayList<>();
    double againstTdp = 0;
    for (Map.Entry<String, Json> node : estat.at("arch").at("arch").members().entrySet()) {
      for (Map.Entry<String, Json> device : node.getValue().at("arch").members().entrySet()) {
        Json data = device.getValue().at("data");
        devices.add(
            new Bundle.Device(
                cut(node.getKey()),
                cut(device.getKey()),
                text(data.at("modelname")),
                amount(data.at("joule(J)").at("etotal(J)")),
                amount(data.at("tdp(W)"))));
        againstTdp += amount(data.at("joule(J)").at("ecpu(J)")).orElse(Double.NaN);
      }
    }
    double efficiency =
        againstTdp
            / (seconds
                * devices.stream().mapToDouble(device -> device.tdp().orElse(Double.NaN)).sum());
    List<Bundle.Phase> phases = phases(profile.at("tags"));
    OptionalDouble joules = amount(job.at("joule(J)").at("etotal(J)"));
    Json from = head.at("from_appli");
    return new Bundle(
        text(from.at("jobid")),
        text(from.at("user")),
        text(from.at("cluster")),
        text(head.at("dateofrun")),
        seconds,
        joules.isPresent() ? joules : amount(profile.at("tags").at("es_total").at("joule(J)")),
        amount(job.at("energy_est").at("etotal(J)")),
        amount(job.at("carbon").at("carbon(gCO2)")),
        Double.isFinite(efficiency) ? OptionalDouble.of(efficiency) : OptionalDouble.empty(),
        devices,
        amount(profile.at("eprofile_period(ms)")).orElse(0) / 1000,
        watts(profile),
        phases);
  }

  private static Map<String, List<Double>> watts(Json profile) {
    Map<String, List<Double>> watts = new LinkedHashMap<>();
    for (String part : List.of("total", "cpu", "dram")) {
      List<Double> values =
          profile.at("e" + part + "(W)").elements().stream()
              .map(value -> amount(value).orElse(Double.NaN))
              .toList();
      if (!values.isEmpty()) {
        watts.put(part, values);
      }
    }
    return watts;
  }

  private static List<Bundle.Phase> phases(Json tags) {
    List<Bundle.Phase> phases = new ArrayList<>();
    tags.members()
        .forEach(
            (name, tag) -> {
              OptionalDouble start = amount(tag.at("start(sec)"));
              OptionalDouble stop = amount(tag.at("stop(sec)"));
              if (start.isPresent() && stop.isPresent()) {
                phases.add(
                    new Bundle.Phase(
                        cut(name),
                        start.getAsDouble(),
                        stop.getAsDouble(),
                        amount(tag.at("joule(J)"))));
              }
            });
    return phases;
  }

  private static OptionalDouble amount(Json value) {
    return value.number().stream().filter(number -> number >= 0 && number < 1e18).findFirst();
  }

  private static String text(Json value) {
    return cut(value instanceof Json.Num(String spelling) ? spelling : value.text().orElse(""));
  }

  private static String cut(String text) {
    return Printable.excerpt(text, MAX_TEXT);
  }
}
