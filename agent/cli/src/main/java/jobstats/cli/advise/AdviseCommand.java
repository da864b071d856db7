package jobstats.cli.advise;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Selection;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.NamedJobs;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.ClusterName;
import jobstats.core.job.JobId;
import jobstats.core.json.JsonWriter;
import jobstats.core.posix.Self;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.insight.advice.AccountingRunHistory;
import jobstats.insight.advice.Advice;
import jobstats.insight.advice.AdvisedJob;
import jobstats.insight.advice.Cluster;
import jobstats.insight.advice.History;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;
import jobstats.insight.script.Revision;

/** {@code jobstats advise SCRIPT}: what a script should ask for, by its earlier runs. */
public final class AdviseCommand implements Subcommand {
  private static final Set<Aspect> ASPECTS = EnumSet.complementOf(EnumSet.of(Aspect.MORE_CORES));

  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Propose memory, time, cores and GPUs for a job script, from your earlier runs of its"
                + " job name. The script itself is never changed.")
        .words("SCRIPT", "0..1", "The file that you give to sbatch.")
        .option(
            "NAME",
            "The job name, if it is not the script's own or its file's.",
            "-J",
            "--job-name")
        .flag("Print the revised script.", "--print")
        .flag("Print the advice as JSON.", "-j", "--json")
        .flag(
            "Replay the advice over past jobs, which the options below select, and say how it would"
                + " have fared.",
            "--backtest");
    Selection.describe(help);
    help.option("table|csv|json", "For --backtest. The default is table.", "--format")
        .examples(
            "jobstats advise train.sh",
            "jobstats advise train.sh --print > train-revised.sh",
            "jobstats advise --backtest -a -S now-90days");
  }

  @Override
  public boolean run(Options options, Site site) {
    if (options.has("--backtest")) {
      if (!options.words().isEmpty() || options.has("--print")) {
        throw new WrongUse("--backtest takes no script. Choose one's jobs with --name.");
      }
      BacktestRun.print(options, site);
      return true;
    }
    if (options.words().isEmpty()) {
      throw new WrongUse("name a job script, or give --backtest");
    }
    Selection.typed(options)
        .findFirst()
        .ifPresent(
            name -> {
              throw new WrongUse(name + " goes only with --backtest");
            });
    if (options.has("--print") && options.has("--json")) {
      throw new WrongUse("give either --print or --json");
    }
    Path file = Path.of(options.words().getFirst());
    BatchScript script = checked(BatchScript.read(file), file);
    Request request = Request.of(script);
    String name =
        options
            .value("--job-name")
            .or(() -> request.value(Option.JOB_NAME).map(AdviseCommand::asText))
            .orElse(String.valueOf(file.getFileName()));
    Optional<String> scriptsCluster =
        request.value(Option.CLUSTERS).filter(names -> !names.contains(","));
    Optional<String> cluster =
        site.cluster(options).or(() -> scriptsCluster.map(ClusterName::checked));
    Optional<Advice> advice = advise(request, name, cluster, site);
    Revision revision = new Revision(script, advice.map(Advice::changes).orElse(List.of()));
    if (options.has("--print")) {
      site.out().writeBytes(revision.text().getBytes(StandardCharsets.ISO_8859_1));
    } else if (options.has("--json")) {
      site.out()
          .println(
              JsonWriter.compact(
                  AdviceJson.of(name, advice, QueueWaits.of(advice, cluster, site))));
    } else {
      List<String> diff = revision.diff().stream().map(AdviseCommand::asText).toList();
      site.out()
          .print(AdviceText.of(name, advice, QueueWaits.of(advice, cluster, site), file, diff));
      return true;
    }
    AdviceText.shortfall(name, advice).ifPresent(site.log()::info);
    return true;
  }

  private static Optional<Advice> advise(
      Request request, String name, Optional<String> cluster, Site site) {
    Assessments assessments = site.assessments();
    JobRepository source = site.jobs(cluster);
    AccountingRunHistory.Script own = new AccountingRunHistory.Script(Self.uid(), name);
    AtomicReference<Optional<Attempt>> latest = new AtomicReference<>(Optional.empty());
    History history =
        AccountingRunHistory.read(
                source,
                assessments,
                site.diagnoses(cluster),
                Set.of(own),
                site.clock().instant().getEpochSecond(),
                job -> latest.set(Optional.of(job)))
            .get(own);
    Cluster limits = Cluster.of(site.slurm(), cluster);
    return latest
        .get()
        .map(
            job ->
                AdvisedJob.of(
                        request,
                        job.details().account(),
                        () -> qos(source, job),
                        Objects.requireNonNull(history))
                    .advice(ASPECTS, limits, () -> GpuCatalogue.of(site.config())));
  }

  /** It costs sacct one more exchange, and only a rise needs it. */
  private static String qos(JobRepository source, Attempt job) {
    JobId id = new JobId(job.job().label());
    try (NamedJobs jobs = source.named(List.of(id), Set.of(Detail.QOS))) {
      return jobs.attempts(id).getLast().details().qos();
    }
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
