package jobstats.cli.advise;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Selection;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.ClusterName;
import jobstats.core.json.JsonWriter;
import jobstats.core.text.Figures;
import jobstats.insight.advice.PastRun;
import jobstats.insight.advice.Recipe;
import jobstats.insight.advice.RunReader;
import jobstats.insight.assessment.CountedUse;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;
import jobstats.insight.script.Revision;

/** {@code jobstats advise}: what a script or a workflow should ask for, by its earlier runs. */
public final class AdviseCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Propose memory, time, cores and GPUs for a job script or a workflow, from its earlier"
                + " runs. The script itself is never changed.")
        .words("SCRIPT", "0..1", "The file that you give to sbatch.")
        .option(
            "NAME",
            "The job name, if it is not the script's own or its file's; or a process or rule. With"
                + " this, no script is needed, and -u chooses whose runs.",
            "-J",
            "--job-name")
        .flag("Print the revised script.", "--print")
        .flag("Print the advice as JSON.", "-j", "--json")
        .flag(
            "Advise on each Nextflow process, Snakemake rule and submitit program among the jobs"
                + " that the options below select.",
            "--workflow")
        .flag(
            "Replay the advice over past jobs, which the options below select, and say how it would"
                + " have fared.",
            "--backtest");
    Selection.describe(help);
    help.option(
            "table|csv|json|nextflow|snakemake",
            "For --backtest and --workflow. With --workflow, nextflow and snakemake write that"
                + " tool's configuration. The default is table.",
            "--format")
        .examples(
            "jobstats advise train.sh",
            "jobstats advise train.sh --print > train-revised.sh",
            "jobstats advise -J train -u alice",
            "jobstats advise --workflow --format nextflow > advice.config",
            "jobstats advise --backtest -a -S now-90days");
  }

  @Override
  public boolean run(Options options, Site site) {
    List<String> modes = Stream.of("--backtest", "--workflow").filter(options::has).toList();
    if (modes.size() > 1) {
      throw new WrongUse("give either --backtest or --workflow");
    }
    if (modes.isEmpty()) {
      advise(options, site);
    } else if (!options.words().isEmpty() || options.has("--print") || options.has("--job-name")) {
      throw new WrongUse(modes.getFirst() + " takes no script and no -J. Choose jobs with --name.");
    } else if (options.has("--backtest")) {
      BacktestRun.print(options, site);
    } else {
      WorkflowRun.print(options, site);
    }
    return true;
  }

  static RunReader reader(Optional<String> cluster, Site site) {
    return new RunReader(site.jobs(cluster), site.assessments(), site.diagnoses(cluster));
  }

  /** Where the command was typed. */
  static Optional<String> directory() {
    return Optional.of(Path.of("").toAbsolutePath().toString());
  }

  /** Says how many of the runs have no summary, and rest on Slurm's own counts. */
  static void noteCounts(List<PastRun> runs, Site site) {
    long counted = runs.stream().filter(run -> run.usage().isCounted()).count();
    if (counted > 0) {
      site.log().info(CountedUse.noteOn(counted + " of " + Figures.count(runs.size(), "run")));
    } else if (site.config().mayBeTrial() && runs.stream().allMatch(run -> run.peak() == 0)) {
      site.log().info(CountedUse.NOTE);
    }
  }

  private static void advise(Options options, Site site) {
    check(options);
    Optional<Path> file = options.words().stream().findFirst().map(Path::of);
    Optional<BatchScript> script = file.map(path -> checked(BatchScript.read(path), path));
    Optional<Request> request = script.map(text -> Request.of(text, System.getenv()));
    String name =
        options
            .value("--job-name")
            .or(() -> request.flatMap(own -> own.value(Option.JOB_NAME)).map(AdviseCommand::asText))
            .orElseGet(() -> String.valueOf(file.orElseThrow().getFileName()));
    Optional<String> scriptsCluster =
        request.flatMap(own -> own.value(Option.CLUSTERS)).filter(names -> !names.contains(","));
    Optional<String> cluster =
        site.cluster(options).or(() -> scriptsCluster.map(ClusterName::checked));
    NamedAdvice named =
        NamedAdvice.of(name, user(options), options.has("--user"), request, cluster, site);
    Optional<Revision> revision = script.map(text -> new Revision(text, named.changes()));
    noteCounts(named.history().ended(), site);
    if (options.has("--print")) {
      site.out().writeBytes(revision.orElseThrow().text().getBytes(StandardCharsets.ISO_8859_1));
    } else if (options.has("--json")) {
      site.out()
          .println(
              JsonWriter.compact(
                  AdviceJson.of(named, QueueWaits.of(named.advice(), cluster, site))));
    } else {
      List<String> ending =
          revision.map(own -> diff(own, file.orElseThrow())).orElseGet(() -> toPaste(named));
      site.out()
          .print(
              AdviceText.of(
                  named, QueueWaits.of(named.advice(), cluster, site), script.isPresent(), ending));
      return;
    }
    named.shortfall().ifPresent(site.log()::info);
  }

  private static void check(Options options) {
    if (options.words().isEmpty() && options.value("--job-name").orElse("").isEmpty()) {
      throw new WrongUse("name a job script, or give -J NAME, --workflow or --backtest");
    }
    Selection.typed(options)
        .filter(name -> !name.equals("--user"))
        .findFirst()
        .ifPresent(
            name -> {
              throw new WrongUse(name + " goes only with --backtest or --workflow");
            });
    if (options.has("--print") && options.has("--json")) {
      throw new WrongUse("give either --print or --json");
    }
    if (options.has("--print") && options.words().isEmpty()) {
      throw new WrongUse("--print needs a script");
    }
  }

  private static String user(Options options) {
    List<String> users = Selection.scope(options).users();
    if (users.size() != 1 || !users.getFirst().matches("[\\w.@-]{1,200}")) {
      throw new WrongUse("-u takes one user here, as advice is on one user's runs");
    }
    return users.getFirst();
  }

  private static List<String> diff(Revision revision, Path file) {
    List<String> lines = revision.diff().stream().map(AdviseCommand::asText).toList();
    String path = Printable.of(file.toString());
    return lines.isEmpty()
        ? lines
        : Stream.concat(Stream.of("--- " + path, "+++ " + path), lines.stream()).toList();
  }

  private static List<String> toPaste(NamedAdvice named) {
    Optional<String> where =
        named
            .recipe()
            .map(Recipe::where)
            .or(() -> named.advice().map(advice -> advice.instructions(advice.changes())));
    return Stream.concat(where.filter(words -> !words.isEmpty()).stream(), named.lines().stream())
        .toList();
  }

  private static BatchScript checked(BatchScript script, Path file) {
    if (script.text().lines().findFirst().orElse("").indexOf(0) >= 0) {
      throw new Failure(file + " is not text that sbatch can read. Save it as UTF-8.");
    }
    if (script.isHeterogeneous()) {
      throw new Failure(
          file
              + " is a heterogeneous job, whose parts need different things. `jobstats ID` has"
              + " notes on each.");
    }
    return script;
  }

  /** A script is read with a character for each byte. */
  private static String asText(String bytes) {
    return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
  }
}
