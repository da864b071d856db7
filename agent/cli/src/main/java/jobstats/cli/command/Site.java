package jobstats.cli.command;

import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Optional;
import jobstats.core.accounting.JobRepository;
import jobstats.core.config.Config;
import jobstats.core.config.ConfigFile;
import jobstats.core.config.SlurmConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.posix.Self;
import jobstats.core.prometheus.Metrics;
import jobstats.core.prometheus.PresumedMetrics;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.slurm.AccountingRules;
import jobstats.core.slurm.Slurm;
import jobstats.core.sql.Database;
import jobstats.core.sql.SingleConnection;
import jobstats.core.store.ExternalTables;
import jobstats.energy.job.Energy;
import jobstats.insight.advice.Cluster;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.CountedUse;
import jobstats.insight.assessment.SummaryFinder;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.diagnosis.Rules;
import jobstats.insight.guard.GuardConfig;
import jobstats.insight.live.LiveView;
import jobstats.insight.workload.Workloads;
import org.jspecify.annotations.Nullable;

/** What a command works with. Each part is made when it is first needed, as most need few. */
public final class Site implements AutoCloseable {
  private final Optional<Path> configOption;
  private final InputStream in;
  private final PrintStream out;
  private final Log log;
  private final InstantSource clock;
  private @Nullable Config config;
  private @Nullable Slurm slurm;
  private @Nullable Prometheus prometheus;
  private @Nullable Metrics metrics;
  private @Nullable Database external;
  private @Nullable Diagnoses diagnoses;

  public Site(
      Optional<Path> configOption, InputStream in, PrintStream out, Log log, InstantSource clock) {
    this.configOption = configOption;
    this.in = in;
    this.out = out;
    this.log = log;
    this.clock = clock;
  }

  public Optional<Path> configFile() {
    return ConfigFile.find(configOption);
  }

  public Config config() {
    if (config == null) {
      config = Config.load(configOption);
    }
    return config;
  }

  public Slurm slurm() {
    if (slurm == null) {
      slurm = new Slurm(config().slurm(), log);
    }
    return slurm;
  }

  /** Whether sacct shows the caller everyone's jobs, which PrivateData can forbid. */
  public boolean seesAllJobs() {
    return AccountingRules.showsAllJobs(slurm(), Self.uid());
  }

  /** Fails unless {@link #seesAllJobs}. {@code what} would be wrong without them. */
  public void requireAllJobs(String what) {
    if (!seesAllJobs()) {
      throw new Failure(
          what
              + " needs everyone's jobs, and Slurm's PrivateData hides them from you. Run it as"
              + " root or as a Slurm operator; `jobstats usage` shows your own.");
    }
  }

  public JobRepository jobs(Optional<String> cluster) {
    return slurm().jobs(cluster, clock);
  }

  public SummaryFinder summaries() {
    return new SummaryFinder(external().map(ExternalTables::new), log.withoutRepeats(clock));
  }

  /** With energy where it is stored, or the site has turned it on. */
  public Assessments assessments() {
    return Assessments.of(config(), metrics(), summaries(), clock, log);
  }

  /** With every job's energy, as the server has it, unless that is set up wrongly. */
  public Assessments assessmentsWithEnergy() {
    Assessments usual = assessments();
    return usual.energy().map(usual::withEnergy).orElse(usual);
  }

  /** For the jobs of {@code cluster}, or of the local one. */
  public Diagnoses diagnoses(Optional<String> cluster) {
    if (diagnoses == null) {
      diagnoses =
          new Diagnoses(
              Rules.orBuiltIn(config(), log),
              Workloads.of(config(), log),
              GuardConfig.idleRules(config(), log),
              config().prometheus().samplingPeriod(),
              _ -> Optional.empty());
    }
    return diagnoses.withFirstNodes(Cluster.of(slurm(), cluster)::firstNode);
  }

  public LiveView live() {
    return new LiveView(prometheus(), GuardConfig.idleRules(config(), log));
  }

  /** For a command that is about energy, and so fails if that is set up wrongly. */
  public Energy energy() {
    return new Energy(config(), log, clock);
  }

  /** Prometheus, with the credential for users' commands. */
  public Prometheus prometheus() {
    if (prometheus == null) {
      prometheus = new Prometheus(config().prometheus(), config().prometheus().userAccess(), log);
    }
    return prometheus;
  }

  /** The same for a command that can do without it. In a trial, the log says once that it does. */
  public Metrics metrics() {
    if (metrics == null) {
      metrics =
          config().mayBeTrial()
              ? new PresumedMetrics(prometheus(), clock, () -> log.info(CountedUse.NOTE))
              : prometheus();
    }
    return metrics;
  }

  /** Slurm's name for the cluster of {@code --cluster}, if that was given. */
  public Optional<String> cluster(Options options) {
    SlurmConfig names = config().slurm();
    return WrongUse.unless(() -> options.value("--cluster").map(names::cluster));
  }

  public InputStream in() {
    return in;
  }

  /** For results; all else goes to the log. */
  public PrintStream out() {
    return out;
  }

  public Log log() {
    return log;
  }

  public InstantSource clock() {
    return clock;
  }

  @Override
  public void close() {
    if (external != null) {
      external.close();
    }
  }

  private Optional<Database> external() {
    if (external == null) {
      external =
          config()
              .store()
              .external()
              .map(section -> new SingleConnection(section.reader()))
              .orElse(null);
    }
    return Optional.ofNullable(external);
  }
}
