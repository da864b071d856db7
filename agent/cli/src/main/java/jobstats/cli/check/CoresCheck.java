package jobstats.cli.check;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.DoubleAccumulator;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Fetch;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.series.JobPlaces;
import jobstats.core.series.Quantity;
import jobstats.core.text.Figures;

/** The trial jobs' cgroups have the CPUs that Slurm allocated. */
final class CoresCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    return inspection.rows().stream()
        .flatMap(row -> finding(row.job(), inspection.prometheus()).stream())
        .toList();
  }

  private static Optional<CheckResult> finding(Job job, Prometheus prometheus) {
    JobPlaces<DoubleAccumulator> nodes = new JobPlaces<>(job, prometheus.config().exporters());
    new Fetch(prometheus)
        .tracks(
            job.between(job.end() - TrialJobs.shortest(prometheus.config()).toSeconds(), job.end()),
            Set.of(Quantity.CPUS),
            track ->
                nodes
                    .at(track.exporter(), track.place(), () -> new DoubleAccumulator(Math::max, 0))
                    .accumulate(track.samples().peak()))
        .runWhole();
    long seen =
        Math.round(nodes.chosen().values().stream().mapToDouble(DoubleAccumulator::get).sum());
    int held = job.allocation().cpus();
    if (seen <= held) {
      return Optional.of(CheckResult.pass("jobs' cgroups have no more CPUs than Slurm allocated"))
          .filter(_ -> seen > 0);
    }
    return Optional.of(
        CheckResult.warning(
            "%s was allocated %s, but its cgroups have %s. Efficiency is against the allocation, so it can pass 100%%. "
                    .formatted(job, Figures.count(held, "CPU"), seen)
                + (seen == 2L * held
                    ? "Either Slurm counts cores where the cgroup has their threads, or cgroup.conf"
                        + " lacks ConstrainCores=yes."
                    : "Set ConstrainCores=yes in cgroup.conf, with TaskPlugin=task/cgroup.")));
  }
}
