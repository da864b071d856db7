package jobstats.backfill.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import jobstats.backfill.monitor.StatusServer;
import jobstats.backfill.undo.Restore;
import jobstats.backfill.undo.UndoWriter;
import jobstats.core.config.BackfillConfig;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.AtomicFile;
import jobstats.core.store.Storage;
import jobstats.energy.job.EnergyConfig;
import jobstats.service.program.Invocation;
import jobstats.service.program.Program;
import jobstats.service.program.Shutdown;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code jobstats-ingest}. */
@Command(
    name = "jobstats-ingest",
    sortOptions = false,
    customSynopsis = {
      "jobstats-ingest -c CLUSTER [-d DAYS] [-n MAX] [-v] [OPTION...]",
      "       jobstats-ingest daemon [-c CLUSTER]",
      "       jobstats-ingest --restore FILE"
    },
    description =
        "The backfill: compute and store the summary of each ended job that lacks one, newest"
            + " first. Run it as SlurmUser.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  jobstats-ingest -c mycluster -n 0          all jobs of the last year",
      "  jobstats-ingest -c mycluster --dry-run -v  what it would do to each job",
      "  jobstats-ingest -c mycluster --redo none   after you correct a wrong label"
    })
public final class IngestCommand implements Program.Task {
  private static final int USUAL_DAYS = 365;
  private static final int USUAL_JOBS = 1000;
  private static final Duration STOP_WITHIN = Duration.ofSeconds(20);

  @Parameters(
      arity = "0..1",
      paramLabel = "daemon",
      description = "Keep running: repeat what --timer does, and serve /metrics and /healthz.")
  @Nullable String word;

  @Option(
      names = {"-c", "--cluster"},
      split = ",",
      paramLabel = "CLUSTER",
      description =
          "The clusters, by their ClusterName. Default: backfill.clusters in the configuration.")
  List<String> clusters = new ArrayList<>();

  @Option(
      names = {"-d", "--days"},
      paramLabel = "DAYS",
      description = "Jobs that ended in the last DAYS days; 0 is all. Default: 365.")
  int days = USUAL_DAYS;

  @Option(
      names = {"-n", "--num", "--maxjobs"},
      paramLabel = "MAX",
      description =
          "Write at most MAX jobs of each cluster; 0 is no limit. Default: 1000, but 0 with daemon,"
              + " --timer and --redo.")
  @Nullable Long maxJobs;

  @Option(
      names = {"-v", "--verbose"},
      description = "Print the outcome for each job.")
  boolean verbose;

  @Option(names = "--dry-run", description = "Print the counts, but write nothing.")
  boolean dryRun;

  @Option(
      names = "--timer",
      description =
          "Look only at the last 24 hours and the next batch of older jobs, as the systemd timer"
              + " does.")
  boolean timer;

  @Option(
      names = "--redo",
      paramLabel = "none|energy|all",
      description =
          "Work on stored summaries too. none: try the jobs marked JS1:None or JS1:Short again."
              + " energy: add energy where it is missing. all: replace each summary if Prometheus"
              + " still has the whole job.")
  @Nullable String redo;

  @Option(names = "--yes", description = "Confirm --redo all.")
  boolean yes;

  @Option(
      names = "--backup",
      paramLabel = "FILE",
      description =
          "Where --redo all saves the old values. The file must not exist. Default:"
              + " jobstats-undo-TIME.jsonl.")
  @Nullable Path backup;

  @Option(
      names = "--restore",
      paramLabel = "FILE",
      description = "Undo a --redo all, from the file that it saved.")
  @Nullable Path restore;

  @Option(
      names = "--compare",
      description =
          "Write nothing, and list where stored summaries differ from newly computed ones.")
  boolean compare;

  @Option(
      names = "--textfile",
      paramLabel = "FILE",
      description = "Write the metrics to this file, in Prometheus's text format.")
  @Nullable Path textfile;

  private final InstantSource clock = InstantSource.system();

  @Override
  public boolean run(Invocation call) throws InterruptedException {
    Mode mode = mode(call);
    Config config = call.config();
    if (restore != null) {
      requireDatabase(config);
      try (Storage storage = Backfill.open(config, clock, call.log())) {
        Optional<String> danger = storage.danger();
        if (danger.isPresent() && !dryRun) {
          throw new Failure(danger.get());
        }
        danger.ifPresent(call.log()::warn);
        return new Restore(
                storage.jobTable().orElseThrow(),
                storage.store(),
                config.store(),
                dryRun,
                call.log())
            .from(restore, call.out());
      }
    }
    if (config.prometheus().isOff()) {
      call.log()
          .info(
              "there is nothing to store: prometheus.exporters is empty, so this site does without"
                  + " Prometheus.");
      return true;
    }
    PassOptions options = options(mode, config, call);
    requireDatabase(config);
    if (mode == Mode.REDO_ENERGY) {
      requireEnergy(config);
    }
    Backfill backfill = new Backfill(options, config, call, clock);
    if (word == null) {
      return round(backfill, () -> false);
    }
    BackfillConfig settings = BackfillConfig.of(config);
    Shutdown shutdown = new Shutdown(STOP_WITHIN);
    try (StatusServer _ = new StatusServer(settings.listen(), backfill.gauges())) {
      do {
        round(backfill, shutdown::isRequested);
      } while (!shutdown.await(settings.interval()));
    }
    return true;
  }

  private boolean round(Backfill backfill, BooleanSupplier stopping) {
    boolean succeeded = backfill.round(stopping);
    if (textfile != null) {
      AtomicFile.replace(textfile, backfill.gauges().text());
    }
    return succeeded;
  }

  private Mode mode(Invocation call) {
    if (word != null && !word.equals("daemon")) {
      throw call.wrongUse(Printable.quoted(word) + " is not a command. To name a cluster, use -c.");
    }
    if (Stream.of(word != null, timer, redo != null, restore != null, compare)
            .filter(given -> given)
            .count()
        > 1) {
      throw call.wrongUse("give only one of daemon, --timer, --redo, --restore and --compare");
    }
    if (days < 0 || (maxJobs != null && maxJobs < 0)) {
      throw call.wrongUse("-d and -n must be 0 or more");
    }
    if (restore != null && (!clusters.isEmpty() || days != USUAL_DAYS || maxJobs != null)) {
      throw call.wrongUse("--restore puts back the whole file, and takes no -c, -d or -n");
    }
    if (compare && maxJobs != null && maxJobs > 0) {
      throw call.wrongUse("-n limits writes, and --compare makes none. Narrow it with -d.");
    }
    Mode mode =
        redo != null
            ? redoMode(redo, call)
            : compare ? Mode.COMPARE : timer || word != null ? Mode.REGULAR : Mode.FILL;
    if (mode == Mode.REDO_ALL && !yes && !dryRun) {
      throw call.wrongUse(
          "--redo all replaces stored summaries. Look first with --compare, then add --yes.");
    }
    if (mode != Mode.REDO_ALL && backup != null) {
      throw call.wrongUse("--backup works only with --redo all");
    }
    return mode;
  }

  private static Mode redoMode(String what, Invocation call) {
    return switch (what.toLowerCase(Locale.ROOT)) {
      case "none" -> Mode.REDO_NONE;
      case "all" -> Mode.REDO_ALL;
      case "energy" -> Mode.REDO_ENERGY;
      default ->
          throw call.wrongUse("--redo takes none, energy or all, not " + Printable.quoted(what));
    };
  }

  private PassOptions options(Mode mode, Config config, Invocation call) {
    List<String> names;
    try {
      names = clusters.stream().map(config.slurm()::cluster).distinct().toList();
    } catch (Failure e) {
      throw call.wrongUse(Failure.reason(e));
    }
    if (names.isEmpty()) {
      names =
          BackfillConfig.of(config).clusters().stream()
              .map(config.slurm()::cluster)
              .distinct()
              .toList();
    }
    if (names.isEmpty() && word != null) {
      requireDatabase(config);
      try (Storage storage = Backfill.open(config, clock, call.log())) {
        names = storage.jobTable().orElseThrow().clusters();
      }
    }
    if (names.isEmpty()) {
      throw call.wrongUse(
          "no cluster is named. Give -c CLUSTER, or set backfill.clusters; `sacctmgr show clusters`"
              + " lists them.");
    }
    long limit = maxJobs != null ? maxJobs : mode == Mode.FILL ? USUAL_JOBS : 0;
    Optional<UndoWriter> undo =
        mode == Mode.REDO_ALL
            ? Optional.of(new UndoWriter(undoFile(), call.log()))
            : Optional.empty();
    return new PassOptions(
        mode,
        names,
        days,
        limit == 0 ? Long.MAX_VALUE : limit,
        dryRun,
        verbose,
        errorsGoToTerminal(),
        undo);
  }

  private Path undoFile() {
    return backup != null
        ? backup
        : Path.of("jobstats-undo-" + clock.instant().toString().replaceAll("[-:]", "") + ".jsonl");
  }

  /** Not {@link System#console}, which ignores standard error, where the bar goes. */
  private static boolean errorsGoToTerminal() {
    try {
      return !"dumb".equals(System.getenv("TERM"))
          && Files.readSymbolicLink(Path.of("/proc/self/fd/2"))
              .toString()
              .matches("/dev/(pts/|tty).*");
    } catch (IOException _) {
      return false;
    }
  }

  /** Other passes skip a broken energy section, but --redo energy needs it. */
  private static void requireEnergy(Config config) {
    if (!EnergyConfig.isOn(config)) {
      throw new Failure("--redo energy needs an energy section in " + config.where());
    }
    EnergyConfig.of(config);
  }

  private static void requireDatabase(Config config) {
    if (config.store().database().isEmpty()) {
      throw new Failure(
          "the backfill needs an account for Slurm's accounting database. Run `jobstats setup`, or"
              + " add a database section to "
              + config.where()
              + ", as docs/install.md describes.");
    }
  }
}
