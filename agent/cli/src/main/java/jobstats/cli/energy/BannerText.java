package jobstats.cli.energy;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import jobstats.cli.command.Site;
import jobstats.cli.lookup.JobFinder;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobId;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.SacctRow;
import jobstats.core.summary.Measurement;
import jobstats.core.summary.Summary;
import jobstats.insight.carbon.Intensity;
import jobstats.insight.energy.Energy;
import jobstats.insight.energy.EnergyBill;
import jobstats.insight.energy.EnergyConfig;
import jobstats.insight.energy.JobEnergy;
import jobstats.insight.energy.PowerMeter;
import jobstats.insight.energy.PowerProfile;
import jobstats.insight.usage.Efficiency;
import jobstats.insight.usage.Figures;

/**
 * The banner's lines. Its sources are asked side by side, and a late or broken one is done without.
 */
final class BannerText {
  private static final Duration PAUSE = Duration.ofMillis(300);

  private final Site site;
  private final long untilNanos;

  BannerText(Site site, long untilNanos) {
    this.site = site;
    this.untilNanos = untilNanos;
  }

  /** Empty if accounting does not have the job yet, as after a job of a second or two. */
  String of(JobId id) {
    Energy energy = Energy.of(site.config(), site.log(), site.clock());
    return await(start(() -> details(id))).map(details -> text(details, energy)).orElse("");
  }

  private JobDetails details(JobId id) throws InterruptedException {
    while (true) {
      JobFinder.Answer answer =
          new JobFinder(site, Optional.empty()).ask(List.of(id), site.sacct().detailed());
      Optional<SacctRow> row =
          answer.rows().stream()
              .filter(one -> id.names(one.get(Field.JOB_ID), one.rawId()))
              .reduce((_, newer) -> newer)
              .filter(SacctRow::hasStarted);
      if (row.isPresent()) {
        return row.get().details(answer.now(), answer.job(id).job().resized());
      }
      Thread.sleep(PAUSE);
    }
  }

  private String text(JobDetails details, Energy energy) {
    Job job = details.job();
    Future<JobEnergy> estimate = start(() -> energy.energy(job, Optional.empty()));
    Future<Optional<Intensity>> byTime =
        start(() -> energy.carbon().flatMap(grid -> grid.over(job.start(), job.end())));
    Future<Measurement> usage =
        start(() -> new Pipeline(prometheus()).measure(List.of(job)).getFirst());
    Future<PowerProfile> power =
        start(
            () ->
                new PowerMeter(prometheus(), EnergyConfig.of(site.config()))
                    .profile(job, EnergyCommand.STEPS));
    Future<JobEnergy> measured = start(() -> energy.energy(power.get()));
    Future<EnergyBill> weighted = start(() -> energy.bill(measured.get(), power.get()));
    Optional<EnergyBill> bill =
        await(weighted)
            .or(
                () ->
                    await(measured)
                        .or(() -> await(estimate))
                        .map(
                            known ->
                                new EnergyBill(
                                    job, known, await(byTime).flatMap(intensity -> intensity))));
    Optional<Summary> summary =
        await(usage)
            .filter(Measurement.Measured.class::isInstance)
            .map(one -> ((Measurement.Measured) one).summary());
    return String.join(
        "\n",
        "",
        "==== Job "
            + job.label()
            + " on "
            + job.cluster()
            + ", "
            + Figures.duration(job.seconds())
            + " ====",
        EnergyText.line("Energy", bill.map(EnergyBill::energyText).orElse("unknown")),
        EnergyText.line("Carbon", bill.map(EnergyBill::carbonText).orElse("unknown")),
        EnergyText.line("Efficiency", efficiency(Efficiency.of(details, summary))),
        EnergyText.line("More", "jobstats " + job.label()),
        "");
  }

  private Prometheus prometheus() {
    synchronized (site) {
      return site.prometheus();
    }
  }

  private static String efficiency(Efficiency efficiency) {
    StringJoiner text = new StringJoiner(", ").setEmptyValue("unknown");
    efficiency.cpu().ifPresent(share -> text.add("CPU " + Figures.percent(share.percent())));
    efficiency.memory().ifPresent(share -> text.add("memory " + Figures.percent(share.percent())));
    efficiency.gpu().ifPresent(share -> text.add("GPU " + Figures.percent(share.percent())));
    return text.toString();
  }

  private static <T> Future<T> start(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread.ofPlatform().daemon().start(task);
    return task;
  }

  private <T> Optional<T> await(Future<T> task) {
    try {
      return Optional.of(task.get(untilNanos - System.nanoTime(), TimeUnit.NANOSECONDS));
    } catch (ExecutionException | TimeoutException e) {
      site.log().debug("the banner does without a source: " + Failure.reason(e));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    return Optional.empty();
  }
}
