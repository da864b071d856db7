package jobstats.web.bundle;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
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
    boolean ours = text(head.at("pgm")).equals(DataFiles.PROGRAM);
    // Where our own bundle has no efficiency, its report calls it unknown.
    double percent =
        amount(job.at("efficiency").at("ratio(%)")).orElse(ours ? Double.NaN : 100 * efficiency);
    List<Bundle.Phase> phases = phases(profile.at("tags"));
    OptionalDouble joules = amount(job.at("joule(J)").at("etotal(J)"));

    return new Bundle(
        text(head.at("from_appli").at("jobid")),
        new BundleTime(text(head.at("dateofrun")), ours),
        Math.max(0, seconds - amount(head.at("suspended(sec)")).orElse(0)),
        ours && job.members().isEmpty() ? EnergyBasis.PROFILE_ONLY : EnergyBasis.of(job),
        joules.isPresent() ? joules : amount(profile.at("tags").at("es_total").at("joule(J)")),
        amount(job.at("job_energy").at("energy_kwh")),
        amount(job.at("job_energy").at("emissions_g")),
        serverKwh(job.at("energy_est")),
        amount(job.at("carbon").at("carbon(gCO2)")),
        Rating.of(percent / 100, job.at("efficiency").at("label").text()),
        devices,
        amount(profile.at("eprofile_period(ms)")).orElse(0) / 1000,
        watts(eprofile.at("data")),
        phases);
  }

  private static OptionalDouble serverKwh(Json estimate) {
    OptionalDouble withPue = amount(estimate.at("etotal_pue(kWh)"));
    return withPue.isPresent()
        ? withPue
        : amount(estimate.at("etotal(J)")).stream().map(joules -> joules / 3.6e6).findAny();
  }

  /** The files have the GPUs' power within that of the CPUs. */
  private static Map<String, List<Double>> watts(Json tree) {
    Json profile = tree.at("data");
    List<Double> processors = values(profile.at("ecpu(W)"));
    List<Double> stated = values(profile.at("egpu(W)"));
    List<Double> gpus = stated.isEmpty() ? gpuWatts(tree, processors.size()) : stated;
    List<Double> cpus =
        gpus.size() == processors.size()
            ? IntStream.range(0, gpus.size())
                .mapToObj(i -> Math.max(0, processors.get(i) - gpus.get(i)))
                .toList()
            : processors;
    Map<String, List<Double>> watts = new LinkedHashMap<>();
    watts.put("Total", values(profile.at("etotal(W)")));
    // What is left of the processors' power after the GPUs' can be mere rounding.
    watts.put(
        "CPU", gpus.isEmpty() || cpus.stream().anyMatch(value -> value > 0.1) ? cpus : List.of());
    watts.put("DRAM", values(profile.at("edram(W)")));
    watts.put("GPU", gpus);
    watts.values().removeIf(List::isEmpty);
    return watts;
  }

  private static List<Double> gpuWatts(Json tree, int steps) {
    List<List<Double>> each =
        tree.at("arch").members().values().stream()
            .flatMap(node -> node.at("arch").members().entrySet().stream())
            .filter(device -> device.getKey().startsWith("gpu"))
            .map(device -> values(device.getValue().at("data").at("ecpu(W)")))
            .filter(values -> values.size() == steps)
            .toList();
    return IntStream.range(0, each.isEmpty() ? 0 : steps)
        .mapToObj(i -> each.stream().mapToDouble(values -> values.get(i)).sum())
        .toList();
  }

  private static List<Double> values(Json array) {
    return array.elements().stream().map(value -> amount(value).orElse(Double.NaN)).toList();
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
