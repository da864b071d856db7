package jobstats.cli.energy;

import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.NamedJobs;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.text.Figures;
import jobstats.energy.carbon.Intensity;
import jobstats.energy.footprint.Fleet;
import jobstats.energy.footprint.ServerSettings;
import jobstats.energy.gpu.GuessedRating;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.job.Energy;
import jobstats.energy.job.EnergyBill;
import jobstats.energy.job.EnergyJson;
import jobstats.energy.job.JointBill;
import jobstats.energy.job.Part;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Effort;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import org.jspecify.annotations.Nullable;

/** {@code jobstats energy}: one job's energy and carbon. */
public final class EnergyCommand implements Subcommand {

  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Show a job's energy use and carbon emissions.",
            "The figures come from the job's stored summary. Without one they come from Prometheus,"
                + " or are estimated from Slurm's accounting.")
        .words("ID", "1", "The job, such as 4711 or 4711_3, or a whole array.")
        .cluster()
        .flag("Print JSON.", "-j", "--json")
        .flag("Ask Prometheus even if the energy is stored.", "-f", "--force")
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
    try (NamedJobs jobs = site.jobs(site.cluster(options)).named(ids, Detail.MEASURABLE)) {
      site.assessments()
          .withEnergy(energy)
          .forEach(
              sink -> jobs.forEachPart(id, sink),
              JobRecord::lastAttempt,
              options.has("--force") ? Effort.FRESH : Effort.MEASURE,
              some -> some,
              some -> some.forEach(sum::add));
      if (sum.totals.jobs() == 0) {
        // This fails with the reason.
        jobs.attempts(id);
      }
    }
    Assessment last = Objects.requireNonNull(sum.last);
    // A broken source of intensities is this command's failure.
    energy.carbon().ifPresent(grid -> grid.prefetch(last.job().start(), last.job().end()));
    long parts = sum.totals.jobs();
    EnergyBill bill = parts == 1 ? last.bill() : sum.bills.bill();
    String label = parts == 1 ? last.job().label() : id.text();
    PrintStream out = site.out();
    long seconds = sum.totals.count(Summand.RUN_SECONDS);
    if (options.has("--json")) {
      Fields head = Json.object().put("job_id", label).put("cluster", last.job().cluster());
      Fields all = json(head.put("seconds", seconds).put("jobs", parts), bill);
      out.println(JsonWriter.indented(all.putOrNull("embodied_g", sum.embodied, 6).build()));
    } else {
      String noun = last.job().label().contains("_") ? " tasks" : " components";
      out.println(
          EnergyText.title(label, last.job().cluster(), seconds)
              + (sum.running ? " so far" : "")
              + (parts > 1 ? ", over " + parts + noun : ""));
      EnergyText.lines(bill).forEach(out::println);
      if (sum.embodied.isPresent()) {
        String mass = Figures.mass(sum.embodied.getAsDouble());
        out.println(EnergyText.line("Embodied", mass + " CO2e besides, from making its GPU nodes"));
      }
      if (bill.intensity().isPresent()) {
        String source = energy.carbon().orElseThrow().source();
        out.println("The intensity is from " + Printable.excerpt(source, 300) + ".");
      }
    }
    out.flush();
    sum.totals.energyGaps().forEach(gap -> site.log().info("the " + gap));
    for (String part : bill.missing()) {
      String why =
          part.equals("cpu")
              ? "CPU energy is unknown: it was not measured (RAPL). For an estimate, an"
                  + " administrator can add this job's CPU to energy.cpu_profiles"
              : "GPU energy is unknown: its power was not measured. For an estimate, an"
                  + " administrator can add the TDP of this job's GPUs to gpus.models";
      site.log().info(why + " in " + site.config().where() + ".");
    }
    return true;
  }

  /** What is unknown is null. */
  private static Fields json(Fields head, EnergyBill bill) {
    Fields parts = Json.object();
    for (String name : bill.missing()) {
      parts.put(name, Json.object().put("kwh", Json.Word.NULL).put("basis", "unknown"));
    }
    for (Map.Entry<String, Part> entry : bill.energy().parts().entrySet()) {
      Part part = entry.getValue();
      parts.put(
          entry.getKey(),
          Json.object().put("kwh", part.kwh(), 9).put("basis", part.basis().words()));
    }
    return head.putOrNull("energy_kwh", bill.kwh(), 9)
        .put("basis", bill.basis().words())
        .put("pue", bill.energy().pue(), 4)
        .put("parts", parts)
        .put("guessed_ratings", Json.objects(bill.guesses(), GuessedRating::json))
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
    private final Totals totals = new Totals();
    private final JointBill bills = new JointBill();
    private OptionalDouble embodied = OptionalDouble.empty();
    private @Nullable Fleet fleet;
    private @Nullable Assessment last;
    private boolean running;

    Sum(Site site, Energy energy) {
      this.site = site;
      this.energy = energy;
    }

    void add(Assessment job) {
      totals.add(Totals.of(job));
      bills.add(job.bill());
      last = job;
      running |= job.job().running();
      if (job.job().allocation().gpus() > 0) {
        if (fleet == null) {
          Inventory nodes = energy.inventories().orNone(job.job().cluster());
          fleet = Fleet.of(ServerSettings.of(site.config()), nodes.nodes());
        }
        for (Row row : job.attempt().rows()) {
          embodied =
              OptionalDouble.of(embodied.orElse(0) + 1000 * fleet.embodiedKg(row.job()).orElse(0));
        }
      }
    }
  }
}
