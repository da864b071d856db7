package jobstats.cli.energy;

import java.util.List;
import java.util.Optional;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.Usage;
import jobstats.cli.command.WrongUse;
import jobstats.cli.lookup.JobFinder;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.insight.energy.Energy;
import jobstats.insight.energy.EnergyBill;
import jobstats.insight.energy.EnergyConfig;
import jobstats.insight.energy.EnergyJson;
import jobstats.insight.energy.PowerMeter;
import jobstats.insight.energy.PowerProfile;
import jobstats.insight.footprint.Fleet;
import jobstats.insight.footprint.ServerSettings;
import jobstats.insight.gpu.Inventory;
import jobstats.insight.usage.Figures;

/** {@code jobstats energy}: one job's energy and carbon. */
public final class EnergyCommand implements Subcommand {
  /** Enough to follow half-hourly intensities over six weeks. */
  static final int STEPS = 2000;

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
        .words("ID", "1", "The job, such as 4711 or 4711_3.")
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
    Energy energy = Energy.of(site.config(), site.log(), site.clock());
    JobFinder finder = new JobFinder(site, site.cluster(options));
    Row row = finder.ask(ids, site.sacct().measurable()).job(ids.getFirst());
    Job job = row.job();
    Optional<Json.Obj> stored =
        options.has("--force")
            ? Optional.empty()
            : document(finder, row, site).filter(document -> EnergyJson.read(document).isPresent());
    // Stored energy needs the job's power over time only to weight an intensity that changes.
    boolean measure =
        stored.isEmpty()
            || (energy.carbon().isPresent()
                && !site.config().root().get("carbon").get("intensity").isSet());
    EnergyBill bill =
        (measure ? profile(job, site, stored.isPresent()) : Optional.<PowerProfile>empty())
            .map(
                profile ->
                    energy.bill(
                        stored.isPresent() ? energy.energy(job, stored) : energy.energy(profile),
                        profile))
            .orElseGet(() -> energy.bill(job, stored));
    Optional<Double> embodied = embodiedGrams(job, site);
    if (options.has("--json")) {
      Json grams = embodied.map(known -> Json.of(known, 6)).orElse(Json.Word.NULL);
      site.out().println(JsonWriter.indented(bill.json().with("embodied_g", grams)));
    } else {
      site.out()
          .println(
              "Job "
                  + job.label()
                  + " on "
                  + job.cluster()
                  + ", "
                  + Figures.duration(job.seconds())
                  + (job.running() ? " so far" : ""));
      EnergyText.lines(bill).forEach(site.out()::println);
      embodied
          .map(grams -> EnergyBill.gramsText(grams) + " CO2e besides, from making its GPU nodes")
          .ifPresent(text -> site.out().println(EnergyText.line("Embodied", text)));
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
    for (String part : bill.energy().missing(job)) {
      site.log()
          .info(
              part.equals("cpu")
                  ? "CPU energy is unknown: there are no RAPL counters for this job, and"
                      + " energy.cpu_profiles in "
                      + site.config().where()
                      + " has none of its nodes."
                  : "GPU energy is unknown: there is no power series for this job, and no TDP for"
                      + " its GPUs under gpus.models in "
                      + site.config().where()
                      + ".");
    }
    return true;
  }

  private static Optional<Double> embodiedGrams(Job job, Site site) {
    if (job.allocation().gpus() == 0) {
      return Optional.empty();
    }
    Fleet fleet = Fleet.of(ServerSettings.of(site.config()), inventory(job, site));
    return fleet.embodiedKg(job).stream().mapToObj(kg -> kg * 1000).findFirst();
  }

  private static Inventory inventory(Job job, Site site) {
    try {
      return Inventory.read(site.slurm(), Optional.of(job.cluster()));
    } catch (Failure e) {
      site.log().debug("taking the job's nodes for the usual server: " + Failure.reason(e));
      return Inventory.parse("");
    }
  }

  private static Optional<Json.Obj> document(JobFinder finder, Row row, Site site) {
    try {
      return Optional.ofNullable(finder.stored(List.of(row)).get(row))
          .filter(comment -> !comment.isMarker())
          .map(Js1::document);
    } catch (Failure e) {
      site.log().warn(Failure.reason(e) + ". Going on without it.");
      return Optional.empty();
    }
  }

  private static Optional<PowerProfile> profile(Job job, Site site, boolean stored) {

    try {
      return Optional.of(
          new PowerMeter(site.prometheus(), EnergyConfig.of(site.config())).profile(job, STEPS));
    } catch (Failure e) {
      // A site that names no Prometheus need not hear that it has none.
      Log.Level level =
          site.config().root().get("prometheus").isWritten() ? Log.Level.WARNING : Log.Level.DEBUG;
      site.log()
          .write(
              level,
              Failure.reason(e)
                  + (stored
                      ? "\nCarbon is weighted by time, not by the job's power."
                      : "\nEstimating from Slurm's accounting instead."));
      return Optional.empty();
    }
  }
}
