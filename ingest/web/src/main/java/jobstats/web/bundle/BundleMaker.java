package jobstats.web.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jobstats.core.config.Config;
import jobstats.core.fault.Log;
import jobstats.core.job.Job;
import jobstats.core.json.JsonWriter;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Absence;
import jobstats.core.prometheus.Metrics;
import jobstats.core.summary.Measurement;
import jobstats.energy.cpu.CpuProfiles;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.job.Energy;
import jobstats.energy.job.EnergyBill;
import jobstats.energy.job.PowerProfile;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.section.Section;
import jobstats.insight.section.Sections;
import jobstats.web.fault.Refusal;
import jobstats.web.job.Tags;

/** Makes the energy bundle of an ended job from what Prometheus has of it. */
public final class BundleMaker {
  private static final int MAX_STEPS = 2000;

  private final Config config;
  private final Metrics prometheus;
  private final Log log;
  private final InstantSource clock;
  private final Energy energy;
  private final TemplateEngine templates = TemplateEngine.createPrecompiled(ContentType.Html);

  public BundleMaker(
      Config config, Metrics prometheus, Energy energy, Log log, InstantSource clock) {
    this.config = config;
    this.prometheus = prometheus;
    this.log = log;
    this.clock = clock;
    this.energy = energy;
  }

  /** The bytes of {@code energyscopium_result_ID.tar.gz}. */
  public byte[] make(Diagnosis diagnosis, List<Tags.Phase> tags) {
    Assessment assessed = diagnosis.job();
    BundleData run = acquire(assessed, tags);
    String id = assessed.job().label();
    DataFiles data = new DataFiles(run, run.job(), clock.instant());
    Map<String, byte[]> files = new LinkedHashMap<>();
    files.put(
        "energyscopium_estat_" + id + ".txt",
        (JsonWriter.indented(data.estat()) + "\n").getBytes(UTF_8));
    files.put(
        "energyscopium_eprofile_" + id + ".txt",
        (JsonWriter.indented(data.eprofile()) + "\n").getBytes(UTF_8));
    Map<String, byte[]> pictures = new LinkedHashMap<>();
    pictures(run)
        .forEach(
            (name, png) ->
                pictures.put("image/energyscopium_plot_" + id + "_" + name + ".png", png));
    StringOutput html = new StringOutput();
    templates.render(
        "bundle/report.jte",
        Map.<String, Object>of(
            "run",
            run,
            "pictures",
            List.copyOf(pictures.keySet()),
            "sections",
            Sections.of(diagnosis, false).stream().filter(Section::notable).toList()),
        html);
    files.put("energyscopium_report_" + id + ".html", html.toString().getBytes(UTF_8));
    files.putAll(pictures);
    Map<String, byte[]> inDirectory = new LinkedHashMap<>();
    files.forEach((name, bytes) -> inDirectory.put(id + "/" + name, bytes));
    return BundleArchive.write(inDirectory, clock.instant());
  }

  private BundleData acquire(Assessment assessed, List<Tags.Phase> tags) {
    Job job = assessed.job();
    PowerProfile profile = energy.meter(prometheus).profile(job, MAX_STEPS);
    if (profile.traces().isEmpty()
        && new Pipeline(prometheus).measure(List.of(job)).getFirst()
            instanceof Measurement.NoData) {
      // A summary proves that there once were samples.
      throw new Refusal(
          410,
          assessed.summary().isPresent()
              ? "the data of job %s has expired: Prometheus no longer keeps it. Its summary remains: run jobstats energy %s."
                  .formatted(job.label(), job.label())
              : "no data for job "
                  + job.label()
                  + ": "
                  + new Absence(prometheus).of(job, clock.instant()));
    }
    EnergyBill bill = assessed.bill();
    if (bill.kwh().isEmpty()) {
      throw new Refusal(
          410,
          "job "
              + job.label()
              + " has no energy data: no RAPL counters, no GPU power, and no energy.cpu_profiles to"
              + " estimate from.");
    }
    BundleDevices units =
        new BundleDevices(
            job,
            CpuProfiles.of(config),
            GpuCatalogue.of(config),
            energy.inventories().orNone(job.cluster()));
    return new BundleData(
        assessed.details(),
        profile,
        bill,
        assessed.efficiency().cpu(),
        units.of(profile),
        units.sockets(),
        tags,
        config.prometheus().samplingPeriod());
  }

  /** No plots if Java's graphics fail, as they do on a host without fonts. */
  private Map<String, byte[]> pictures(BundleData run) {
    try {
      return new BundlePictures(run).draw();
    } catch (LinkageError | InternalError | RuntimeException e) {
      log.warn(
          "the bundle of "
              + run.job()
              + " has no plots. Are fontconfig and a font installed? "
              + e);
      return Map.of();
    }
  }
}
