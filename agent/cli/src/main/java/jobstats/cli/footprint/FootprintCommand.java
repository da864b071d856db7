package jobstats.cli.footprint;

import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.PastSpan;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.file.AtomicFile;
import jobstats.core.job.Attempt;
import jobstats.core.slurm.AccountingRules;
import jobstats.energy.footprint.Attribute;
import jobstats.energy.footprint.Calculation;
import jobstats.energy.footprint.ClusterFootprint;
import jobstats.energy.footprint.Fleet;
import jobstats.energy.footprint.ModelFile;
import jobstats.energy.footprint.SavedModel;
import jobstats.energy.footprint.ServerSettings;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.job.Energy;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Effort;

/** {@code jobstats footprint}: hourly GPU use and its impact, from a model or from real jobs. */
public final class FootprintCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Show hourly GPU use and its impact, embodied carbon included.",
            "It comes from a model's file, or else from the cluster's own jobs.")
        .words("MODEL.yaml", "0..1", "A model of a GPU job, its servers and its usage patterns.")
        .flag("Print every hourly series as JSON.", "-j", "--json")
        .option("FORMAT", "table, csv (the hours) or json.", "--format")
        .option("NAME", "Show the formula and inputs of one of a model's attributes.", "--explain")
        .option(
            "TIME",
            "Real jobs from this time, such as 2025-01-31 or now-30days. The default is 7 days"
                + " before the end.",
            "-S",
            "--starttime")
        .option("TIME", "Real jobs up to this time. The default is now.", "-E", "--endtime")
        .option("GROUP", "Divide real jobs by account (the default), user or partition.", "--by")
        .option("FILE", "Also write the real jobs as a model to edit.", "--save-model")
        .cluster()
        .examples(
            "jobstats footprint model.yaml",
            "jobstats footprint model.yaml --explain usage_impact_repartition",
            "jobstats footprint -S 2025-01-01 -E 2025-02-01 --by user");
  }

  @Override
  public boolean run(Options options, Site site) {
    String format =
        options.has("--json")
            ? "json"
            : options.choice("--format", "table", "csv", "json").orElse("table");
    if (options.words().isEmpty()) {
      fromJobs(options, site, format);
    } else {
      fromModel(options, site, format);
    }
    return true;
  }

  private static void fromModel(Options options, Site site, String format) {
    for (String option : List.of("--starttime", "--endtime", "--by", "--save-model")) {
      if (options.has(option)) {
        throw new WrongUse(option + " is for real jobs, and a model's file was given");
      }
    }
    Optional<Attribute> explained = options.value("--explain").map(Explanation::attribute);
    Calculation calculation =
        new Calculation(
            ModelFile.read(
                Path.of(options.words().getFirst()), () -> GpuCatalogue.of(site.config())));
    ModelOutput output = new ModelOutput(calculation, site.out());
    if (explained.isPresent()) {
      site.out().print(Explanation.of(explained.get(), calculation));
      return;
    }
    switch (format) {
      case "json" -> output.json();
      case "csv" -> output.csv();
      default -> output.table();
    }
  }

  private static void fromJobs(Options options, Site site, String format) {
    if (options.has("--explain")) {
      throw new WrongUse("--explain needs a model's file. --save-model writes one from real jobs.");
    }
    String by = options.choice("--by", "account", "user", "partition").orElse("account");
    PastSpan span = PastSpan.of(options, site.clock().instant(), Duration.ofDays(7));
    long start = span.from();
    long end = span.until();
    if (end - start > Duration.ofDays(3660).toSeconds()) {
      throw new WrongUse("the period from -S to -E can be at most 10 years long.");
    }
    site.requireAllJobs("the cluster's footprint");
    requireUnpurged(site, start);
    ClusterFootprint footprint = count(site, site.cluster(options), start, end, by);
    options
        .path("--save-model")
        .ifPresent(file -> AtomicFile.create(file, SavedModel.of(footprint)));
    ClusterOutput output = new ClusterOutput(footprint, by, site.out());
    switch (format) {
      case "json" -> output.json();
      case "csv" -> output.csv();
      default -> output.table();
    }
  }

  private static void requireUnpurged(Site site, long start) {
    Optional<ZonedDateTime> purged =
        AccountingRules.ask(site.slurm())
            .purgedBefore(site.clock().instant().atZone(ZoneId.systemDefault()))
            .filter(time -> time.toEpochSecond() > start);
    if (purged.isPresent()) {
      throw new Failure(
          "Slurm may have purged jobs of that span, which would look like idle capacity. Use -S "
              + purged.get().toLocalDate().plusDays(1)
              + " or later.");
    }
  }

  private static ClusterFootprint count(
      Site site, Optional<String> cluster, long start, long end, String by) {
    Energy energy = site.energy();
    Fleet fleet = Fleet.of(ServerSettings.of(site.config()), Inventory.read(site.slurm(), cluster));
    ClusterFootprint footprint = new ClusterFootprint(fleet, start, end, energy.carbon());
    Consumer<Assessment> add =
        job -> {
          String group = job.details().get(by);
          boolean known = !job.bill().missing().contains("gpu");
          footprint.add(
              group.isEmpty() ? "(none)" : group,
              job.job(),
              known ? job.bill().kwh() : OptionalDouble.empty());
          footprint.addGuesses(job.bill().guesses());
        };
    try (JobList jobs =
        site.jobs(cluster).find(JobQuery.of(JobScope.ALL).between(start, end), Detail.LISTED)) {
      site.assessments()
          .withEnergy(energy)
          .forEach(
              jobs::forEach,
              FootprintCommand::gpuRows,
              Effort.STORED,
              some -> some,
              some -> some.forEach(add));
    }
    return footprint;
  }

  /** Row by row, as each size of a resized job has its own hours. */
  private static List<Attempt> gpuRows(JobRecord job) {
    return job.attempts().stream()
        .flatMap(Attempt::sizes)
        .filter(size -> size.job().allocation().usesGpu())
        .toList();
  }
}
