package jobstats.web.bundle;

import java.time.Instant;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.core.config.Decimal;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.job.JobEnergy;
import jobstats.energy.job.Part;
import jobstats.energy.job.Trace;

/** Writes the estat and eprofile files in EnergyScopium's nesting. Times are in UTC. */
record DataFiles(BundleData run, Job job, Instant now) {
  static final String PROGRAM = "jobstats";

  /** Above this many values, eprofile has the job's power only, and not each device's. */
  private static final int MAX_VALUES = 150_000;

  Json estat() {
    JobEnergy energy = run.bill().energy();
    long sockets = run.units().stream().filter(unit -> !unit.gpu()).count();
    OptionalDouble processors =
        Stream.of(energy.part("cpu"), energy.part("gpu"))
            .flatMap(Optional::stream)
            .mapToDouble(Part::joules)
            .reduce(Double::sum);
    Fields basis = Json.object();
    for (Map.Entry<String, Part> entry : energy.parts().entrySet()) {
      Part part = entry.getValue();
      basis.put(
          entry.getKey(),
          Json.object().put("joule(J)", part.joules(), 0).put("basis", part.basis().words()));
    }
    Fields total =
        Json.object()
            .put("node", job.allocation().nodes())
            .put("phy", Math.max(sockets, (long) Math.ceil(run.sockets())))
            .put("phy_share", run.sockets(), 4)
            .put("core", job.allocation().cpus())
            .put("gpu", job.allocation().gpus());
    Fields estimate =
        Json.object()
            .put("etotal(J)", run.serverJoules(), 0)
            .put("etotal(kWh)", run.serverJoules() / 3.6e6, 6)
            .put(
                "model",
                "30 W per socket held, 50 W per GPU and pue=" + Decimal.plain(energy.pue()))
            .put("etotal_pue(kWh)", run.serverKwhWithPue(), 6);
    OptionalDouble dram = energy.part("dram").stream().mapToDouble(Part::joules).findFirst();
    Fields period = Json.object().put("start", time(0)).put("stop", time((double) job.span()));
    Fields data =
        Json.object()
            .put("total", total)
            .put("node_list", Json.array(job.nodes().stream().map(Json::of)))
            .put("joule(J)", joules(processors, dram))
            .put(
                "job_energy",
                Json.object()
                    .put("energy_kwh", run.bill().kwh(), 9)
                    .put("emissions_g", run.bill().grams(), 6)
                    .put("basis", run.bill().basisText()))
            .put("parts", basis)
            .put("energy_est", estimate)
            .put("acquisition_period", period)
            .put("acquisition_quality", run.quality());
    run.bill().intensity().ifPresent(intensity -> data.put("carbon", carbon(intensity)));
    run.efficiency().ifPresent(rating -> data.put("efficiency", efficiency(rating)));
    return head().put("arch", tree(data, this::nodeStat, this::unitStat)).build();
  }

  Json eprofile() {
    Fields tags = Json.object();
    for (Bundle.Phase phase : run.phases()) {
      tags.put(
          phase.name(),
          Json.object()
              .put("start", time(phase.startSeconds()))
              .put("stop", time(phase.stopSeconds()))
              .put("start(sec)", phase.startSeconds(), 3)
              .put("stop(sec)", phase.stopSeconds(), 3)
              .put("joule(J)", phase.joules(), 3));
    }
    Fields data =
        Json.object()
            .put("eprofile_period(ms)", run.profile().stepSeconds() * 1000, 3)
            .put("nb_sample", run.units().isEmpty() ? 0 : run.profile().steps())
            .put("tags", tags);
    boolean detailed = 8L * run.units().size() * run.profile().steps() <= MAX_VALUES;
    Function<List<BundleData.Unit>, Fields> power =
        units -> detailed ? power(Json.object(), units) : Json.object();
    return head()
        .put("data", tree(power(data, run.units()), power, unit -> power.apply(List.of(unit))))
        .build();
  }

  private Fields carbon(Intensity intensity) {
    return Json.object()
        .put("carbon(gCO2)", intensity.grams(run.serverKwhWithPue()), 3)
        .put("intensity(gCO2/kWh)", intensity.gramsPerKwh(), 3)
        .put("model", "etotal_pue(kWh) times the intensity");
  }

  private static Fields efficiency(Rating rating) {
    return Json.object()
        .put("ratio(%)", 100 * rating.ratio(), 1)
        .put("label", rating.label().name());
  }

  private Fields head() {
    JobDetails details = run.details();
    return Json.object()
        .put("date", BundleTime.of(now).text().substring(0, 19))
        .put("pgm", PROGRAM)
        .put("duration(sec)", job.span())
        .put("suspended(sec)", job.suspended())
        .put("dateofrun", time(0))
        .put(
            "from_appli",
            Json.object()
                .put("jobid", job.label())
                .put("user", details.user())
                .put("command", details.name())
                .put("comment", "")
                .put("project", details.account())
                .put("cluster", job.cluster())
                .put("partition", details.partition()));
  }

  private Fields tree(
      Fields ofJob,
      Function<List<BundleData.Unit>, Fields> ofNode,
      Function<BundleData.Unit, Fields> ofUnit) {
    Fields nodes = Json.object();
    run.byNode()
        .forEach(
            (node, units) -> {
              Fields devices = Json.object();
              units.forEach(
                  unit -> devices.put(unit.name(), branch(ofUnit.apply(unit), Json.object())));
              nodes.put(node, branch(ofNode.apply(units), devices));
            });
    return branch(ofJob, nodes);
  }

  private static Fields branch(Fields data, Fields children) {
    return Json.object().put("data", data).put("arch", children);
  }

  private Fields nodeStat(List<BundleData.Unit> units) {
    DoubleSummaryStatistics watts =
        Arrays.stream(run.watts(units.stream().flatMap(BundleData.Unit::traces)))
            .summaryStatistics();
    return Json.object()
        .put("acquisition(ms)", Json.object().put("mean", run.samplingPeriod().toMillis()))
        .put(
            "acquisition_hole",
            Json.objects(
                run.holes(units),
                hole ->
                    Json.object()
                        .put("start(sec)", hole.start(), 1)
                        .put("stop(sec)", hole.stop(), 1)))
        .put(
            "power(W)",
            Json.object()
                .put("min", watts.getMin(), 3)
                .put("max", watts.getMax(), 3)
                .put("mean", watts.getAverage(), 3));
  }

  private Fields unitStat(BundleData.Unit unit) {
    Fields data = Json.object();
    if (!unit.model().isEmpty()) {
      data.put("modelname", unit.model());
    }
    return data.put(
            "joule(J)",
            joules(
                unit.processor().stream().mapToDouble(Trace::joules).findFirst(),
                unit.dram().stream().mapToDouble(Trace::joules).findFirst()))
        .put("tdp(W)", unit.tdp(), 2);
  }

  /** A GPU's energy stands under ecpu, as in EnergyScopium's files. */
  private Fields joules(OptionalDouble processors, OptionalDouble dram) {
    double total = processors.orElse(0) + dram.orElse(0);
    return Json.object()
        .put("etotal(J)", total, 0)
        .put("ecpu(J)", processors, 0)
        .put("edram(J)", dram, 0)
        .put("etotal(%)", run.joules() > 0 ? 100 * total / run.joules() : 100, 2);
  }

  private Fields power(Fields data, List<BundleData.Unit> units) {
    Map<String, List<Trace>> parts = new LinkedHashMap<>();
    parts.put("etotal(W)", units.stream().flatMap(BundleData.Unit::traces).toList());
    parts.put("ecpu(W)", units.stream().flatMap(unit -> unit.processor().stream()).toList());
    parts.put("edram(W)", units.stream().flatMap(unit -> unit.dram().stream()).toList());
    parts.put(
        "egpu(W)",
        units.stream().filter(BundleData.Unit::gpu).flatMap(BundleData.Unit::traces).toList());
    parts.values().removeIf(List::isEmpty);
    parts.forEach(
        (key, traces) ->
            data.put(
                key,
                Json.array(
                    Arrays.stream(run.watts(traces.stream()))
                        .mapToObj(watts -> Json.of(watts, 3)))));
    return data;
  }

  private String time(double seconds) {
    return BundleTime.of(Instant.ofEpochSecond(job.start()).plusMillis(Math.round(seconds * 1000)))
        .text();
  }
}
