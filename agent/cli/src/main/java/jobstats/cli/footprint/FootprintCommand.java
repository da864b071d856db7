package jobstats.cli.footprint;

import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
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
import jobstats.energy.job.Energy;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Effort;
import jobstats.insight.capacity.ClusterNodes;
import jobstats.insight.capacity.FootprintNodes;

/** {@code jobstats footprint}: hourly GPU use and its impact, from a model or from real jobs. */
public final class FootprintCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Show GPU use hour by hour, with its energy and carbon, embodied carbon included.",
            "It reads the cluster's own jobs, or a model of a service if you name its file.")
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
            "jobstats footprint -S 2025-01-01 -E 2025-02-01 --by user",
            "jobstats footprint model.yaml",
            "jobstats footprint model.yaml --explain usage_impact_repartition");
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
        throw new WrongUse(option + " is for real jobs. Leave out either it or the model's file.");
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
    AccountingRules rules = AccountingRules.ask(site.slurm());
    ZonedDateTime now = site.clock().instant().atZone(ZoneId.systemDefault());
    requireUnpurged(rules, start, now);
    Optional<String> cluster = site.cluster(options);
    ClusterNodes nodes =
        ClusterNodes.ask(
            site.slurm(), cluster.orElseGet(site.slurm()::localCluster), start, end, site.log());
    if (nodes.hasUncountedGpus()) {
      throw new Failure(
          "Slurm's accounting does not count GPUs, so all of them would look idle. Add"
              + " gres/gpu to AccountingStorageTRES in slurm.conf.");
    }
    ClusterFootprint footprint = count(site, cluster, nodes, span, by);
    ClusterNodes.purgedOutages(rules, start, now).ifPresent(site.log()::info);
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

  private static void requireUnpurged(AccountingRules rules, long start, ZonedDateTime now) {
    Optional<ZonedDateTime> purged =
        rules.purgedBefore(now).filter(time -> time.toEpochSecond() > start);
    if (purged.isPresent()) {
      throw new Failure(
          "Slurm may have purged jobs of that period, which would look like idle capacity. Use -S "
              + purged.get().toLocalDate().plusDays(1)
              + " or later.");
    }
  }

  private static ClusterFootprint count(
      Site site, Optional<String> cluster, ClusterNodes nodes, PastSpan span, String by) {
    Energy energy = site.energy();
    Fleet fleet = Fleet.of(ServerSettings.of(site.config()), nodes.nodes(List.of()));
    ClusterFootprint footprint =
        new ClusterFootprint(fleet, span.from(), span.until(), energy.carbon());
    AtomicLong firstStart = new AtomicLong(Long.MAX_VALUE);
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
        site.jobs(cluster)
            .find(JobQuery.of(JobScope.ALL).between(span.from(), span.until()), Detail.LISTED)) {
      site.assessments()
          .withEnergy(energy)
          .forEach(
              jobs::forEach,
              job -> {
                job.attempts()
                    .forEach(one -> firstStart.accumulateAndGet(one.job().start(), Math::min));
                return gpuRows(job);
              },
              Effort.STORED,
              some -> some,
              some -> some.forEach(add));
    }
    FootprintNodes.add(footprint, nodes, firstStart.get());
    nodes
        .standIn(span.from(), firstStart.get(), ZoneId.systemDefault())
        .ifPresent(site.log()::info);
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
