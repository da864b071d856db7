package jobstats.cli.energy;

import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.Usage;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.JobRecord;
import jobstats.core.slurm.Listing;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Effort;
import jobstats.insight.assessment.UsageTotals;
import jobstats.insight.carbon.Intensity;
import jobstats.insight.energy.Energy;
import jobstats.insight.energy.EnergyBill;
import jobstats.insight.energy.EnergyJson;
import jobstats.insight.footprint.Fleet;
import jobstats.insight.footprint.ServerSettings;
import org.jspecify.annotations.Nullable;

/** {@code jobstats energy}: one job's energy and carbon. */
public final class EnergyCommand implements Subcommand {

  @Override
  public String name() {
    return "energy";
  }

  @Override
  public void describe(Usage usage) {
    usage
        .summary(
            "Show a job's energy and carbon.",
            "They come from its stored summary, else from Prometheus, else from Slurm's accounting"
                + " alone.")
        .words("ID", "1", "The job, such as 4711 or 4711_3, or a whole array.")
        .cluster()
        .flag("Print JSON.", "-j", "--json")
        .flag("Measure afresh, even if the energy is stored.", "-f", "--force")
        .examples("jobstats energy 4711", "jobstats energy 4711 -j | jq .energy_kwh");
  }

  @Override
  public boolean run(Options options, Site site) {
    List<JobId> ids = options.jobIds();
    if (ids.size() != 1) {
      throw new WrongUse("give one job; `jobstats list` shows the energy of many");
    }
    JobId id = ids.getFirst();
    Energy energy = site.energy();
    Sum sum = new Sum(site, energy);
    try (Listing listing = site.jobs(site.cluster(options)).named(ids, Field.MEASURABLE)) {
      site.assessments()
          .withEnergy(energy)
          .forEach(
              sink -> listing.forEachPart(id, sink),
              JobRecord::lastAttempt,
              options.has("--force") ? Effort.FRESH : Effort.MEASURE,
              job -> job,
              sum::add);
      if (sum.totals.jobs() == 0) {
        // This fails with the reason.
        listing.attempts(id);
      }
    }
    Assessment last = Objects.requireNonNull(sum.last);
    // A broken source of intensities is this command's failure.
    energy.carbon().ifPresent(grid -> grid.prefetch(last.job().start(), last.job().end()));
    long parts = sum.totals.jobs();
    EnergyBill bill = parts == 1 ? last.bill() : sum.totals.energy().bill();
    String label = parts == 1 ? last.job().label() : id.text();
    if (options.has("--json")) {
      Fields head =
          Json.object()
              .put("job_id", label)
              .put("cluster", last.job().cluster())
              .put("seconds", sum.totals.runSeconds())
              .put("jobs", parts);
      site.out()
          .println(
              JsonWriter.indented(
                  json(head, bill).putOrNull("embodied_g", sum.embodied, 6).build()));
    } else {
      site.out()
          .println(
              EnergyText.title(label, last.job().cluster(), sum.totals.runSeconds())
                  + (sum.running ? " so far" : "")
                  + (parts > 1
                      ? ", over "
                          + parts
                          + (last.job().label().contains("_") ? " tasks" : " components")
                      : ""));
      EnergyText.lines(bill).forEach(site.out()::println);
      sum.embodied.ifPresent(
          grams ->
              site.out()
                  .println(
                      EnergyText.line(
                          "Embodied",
                          Figures.mass(grams) + " CO2e besides, from making its GPU nodes")));
      energy
          .carbon()
          .filter(_ -> bill.intensity().isPresent())
          .ifPresent(
              carbon ->
                  site.out()
                      .println(
                          "The intensity is from "
                              + Printable.excerpt(carbon.source(), 300)
                              + "."));
    }
    site.out().flush();
    sum.totals.energyGaps().forEach(gap -> site.log().info("the " + gap));
    for (String part : bill.missing()) {
      site.log()
          .info(
              part.equals("cpu")
                  ? "CPU energy is unknown: there are no RAPL counters for this job, and no"
                      + " estimate from energy.cpu_profiles in "
                      + site.config().where()
                      + "."
                  : "GPU energy is unknown: there is no power series for this job, and no TDP for"
                      + " its GPUs under gpus.models in "
                      + site.config().where()
                      + ".");
    }
    return true;
  }

  /** What is unknown is null. */
  private static Fields json(Fields head, EnergyBill bill) {
    Fields parts = Json.object();
    bill.missing()
        .forEach(
            name ->
                parts.put(name, Json.object().put("kwh", Json.Word.NULL).put("basis", "unknown")));
    bill.energy()
        .parts()
        .forEach(
            (name, part) ->
                parts.put(
                    name,
                    Json.object().put("kwh", part.kwh(), 9).put("basis", part.basis().words())));
    return head.putOrNull("energy_kwh", bill.kwh(), 9)
        .put("basis", bill.basis().words())
        .put("pue", bill.energy().pue(), 4)
        .put("parts", parts)
        .put("gpu_mean_power_w", EnergyJson.gpuWatts(bill.energy()))
        .putOrNull("emissions_g", bill.grams(), 6)
        .putOrNull(
            "intensity_g_per_kwh",
            bill.intensity().stream().mapToDouble(Intensity::gramsPerKwh).findAny(),
            3)
        .put(
            "generation_mix",
            bill.mix().isEmpty() ? Json.Word.NULL : Intensity.json(bill.mix()).build());
  }

  /** The job, or an array's tasks, with the carbon from making their GPU nodes. */
  private static final class Sum {
    private final Site site;
    private final Energy energy;
    private final UsageTotals totals = new UsageTotals();
    private OptionalDouble embodied = OptionalDouble.empty();
    private @Nullable Fleet fleet;
    private @Nullable Assessment last;
    private boolean running;

    Sum(Site site, Energy energy) {
      this.site = site;
      this.energy = energy;
    }

    void add(Assessment job) {
      totals.add(job);
      last = job;
      running |= job.job().running();
      if (job.job().allocation().gpus() > 0) {
        fleet =
            fleet != null
                ? fleet
                : Fleet.of(
                    ServerSettings.of(site.config()),
                    energy.inventories().orNone(job.job().cluster()));
        for (Row row : job.attempt().rows()) {
          embodied =
              OptionalDouble.of(embodied.orElse(0) + 1000 * fleet.embodiedKg(row.job()).orElse(0));
        }
      }
    }
  }
}
