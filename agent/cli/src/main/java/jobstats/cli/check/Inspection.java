package jobstats.cli.check;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.cli.command.Site;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.prometheus.Absence;
import jobstats.core.prometheus.ActiveTargets;
import jobstats.core.prometheus.PresumedMetrics;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.series.Selector;
import jobstats.core.series.Series;
import jobstats.core.slurm.SlurmVersion;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.gpu.Node;
import org.jspecify.annotations.Nullable;

/** What the checks share, so that a server that is down costs one deadline and one fault. */
final class Inspection {
  private final Site site;
  private final SharedAnswer<SlurmVersion> version;
  private final SharedAnswer<Controller> controller;
  private final SharedAnswer<List<Row>> jobs;
  private final SharedAnswer<Prometheus> prometheus;
  private final SharedAnswer<ActiveTargets> targets;
  private final Optional<String> cluster;
  private @Nullable Boolean trial;
  private final Map<Job, List<Absence.Sighting>> sightings = new HashMap<>();

  Inspection(Site site, Optional<String> cluster, List<JobId> ids) {
    this.site = site;
    version = new SharedAnswer<>(() -> site.slurm().version(), "Slurm's commands do not work");
    controller =
        new SharedAnswer<>(
            () -> Controller.ask(site.slurm(), cluster), "slurmctld's settings could not be read");
    jobs = new SharedAnswer<>(() -> new TrialJobs(site, cluster).find(ids), "sacct gave no job");
    prometheus =
        new SharedAnswer<>(
            () -> PrometheusCheck.answering(site.prometheus()), "Prometheus does not answer");
    targets = new SharedAnswer<>(this::askForTargets, "Prometheus does not list its targets");
    this.cluster = cluster;
  }

  Site site() {
    return site;
  }

  Config config() {
    return site.config();
  }

  /** Whether nothing is set up, and no Prometheus at the default URL knows of jobs. */
  boolean isTrial() {
    if (trial == null) {
      trial =
          config().mayBeTrial()
              && !new PresumedMetrics(site.prometheus(), site.clock(), () -> {})
                  .monitors(recentJobs());
    }
    return trial;
  }

  private List<Job> recentJobs() {
    try {
      return recentRows().stream().map(Row::job).toList();
    } catch (Failure | NotChecked _) {
      return List.of();
    }
  }

  SlurmVersion version() {
    return version.get();
  }

  Controller controller() {
    version();
    return controller.get();
  }

  /** The controller, for a check of the files that only it has. */
  Controller localController() {
    if (!controller().isThisHost()) {
      throw new NotChecked("this host is not the controller. Run jobstats check there too.");
    }
    return controller();
  }

  /** The same, for a check that has to read SlurmUser's files. */
  Controller ownController() {
    Controller local = localController();
    if (!local.trustsCaller()) {
      String other = local.userId() == 0 ? "" : " or " + local.userName();
      throw new NotChecked("you are not root" + other + ". Run jobstats check as root.");
    }
    return local;
  }

  /** Prometheus as users' commands reach it, which has answered. */
  Prometheus prometheus() {
    return prometheus.get();
  }

  ActiveTargets targets() {
    prometheus();
    return targets.get();
  }

  /** The cluster's series of this moment. */
  List<Series> current(Selector selector) {
    return prometheus()
        .query(
            config().prometheus().within(controller().cluster(), selector).toString(),
            site.clock().instant().getEpochSecond());
  }

  /** Those of the metrics that have a series in the cluster at this moment. */
  Set<String> currentNames(List<String> metrics) {
    Selector selector =
        config().prometheus().within(controller().cluster(), Selector.named(metrics));
    return prometheus()
        .query("count by (__name__) (" + selector + ")", site.clock().instant().getEpochSecond())
        .stream()
        .map(Series::name)
        .collect(Collectors.toSet());
  }

  List<Node> nodes() {
    return Inventory.read(site.slurm(), cluster).nodes();
  }

  private ActiveTargets askForTargets() {
    PrometheusConfig server = config().prometheus();
    return ActiveTargets.ask(server, server.userAccess(), site.log());
  }

  /** The jobs to try, which may be none. */
  List<Row> recentRows() {
    version();
    return jobs.get();
  }

  /** The jobs to try, which are not none. */
  List<Row> rows() {
    if (recentRows().isEmpty()) {
      throw new NotChecked("there is no job to try");
    }
    return recentRows();
  }

  /** The job's series under its own cluster's label, from any exporter. */
  List<Absence.Sighting> sightings(Job job) {
    Absence absence = new Absence(prometheus());
    return sightings.computeIfAbsent(
        job, _ -> absence.sightings(job).stream().filter(s -> absence.inCluster(s, job)).toList());
  }
}
