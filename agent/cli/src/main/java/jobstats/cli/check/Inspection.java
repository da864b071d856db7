package jobstats.cli.check;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.cli.command.Site;
import jobstats.core.config.Config;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.core.prometheus.Absence;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.slurm.SlurmVersion;

/** What the checks share, so that a server that is down costs one deadline and one fault. */
final class Inspection {
  private final Site site;
  private final Once<SlurmVersion> version;
  private final Once<Controller> controller;
  private final Once<List<Row>> jobs;
  private final Once<Prometheus> prometheus;
  private final Map<Job, List<Absence.Sighting>> sightings = new HashMap<>();

  Inspection(Site site, Optional<String> cluster, List<JobId> ids) {
    this.site = site;
    version = new Once<>(() -> site.slurm().version(), "Slurm's commands do not work");
    controller =
        new Once<>(
            () -> Controller.ask(site.slurm(), cluster), "slurmctld's settings could not be read");
    jobs = new Once<>(() -> new TrialJobs(site, cluster).find(ids), "sacct gave no job");
    prometheus =
        new Once<>(
            () -> PrometheusCheck.answering(site.prometheus()), "Prometheus does not answer");
  }

  Site site() {
    return site;
  }

  Config config() {
    return site.config();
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
      throw new NotChecked("that takes root or " + local.userName() + ".");
    }
    return local;
  }

  /** Prometheus as users' commands reach it, which has answered. */
  Prometheus prometheus() {
    return prometheus.get();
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
