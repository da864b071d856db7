package jobstats.cli.check;

import java.util.ArrayList;
import java.util.List;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.prometheus.Absence;
import jobstats.core.series.Exporter;

/** The exporters that report the trial jobs are enabled. */
final class ExportersCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    List<Exporter> enabled = inspection.config().prometheus().exporters();
    List<CheckResult> findings = new ArrayList<>();
    for (Row row : inspection.rows()) {
      List<Absence.Sighting> all = inspection.sightings(row.job());
      List<Absence.Sighting> used =
          all.stream().filter(s -> enabled.contains(s.exporter())).toList();
      for (Absence.Sighting sighting : all) {
        String name = sighting.exporter().name();
        if (enabled.contains(sighting.exporter())) {
          findings.add(CheckResult.pass(name + " reports jobs"));
        } else if (used.stream().noneMatch(other -> standsIn(other, sighting))) {
          findings.add(
              CheckResult.fault(
                  name + " reports jobs, but is not enabled. Add it to prometheus.exporters."));
        }
      }
      if (row.job().allocation().usesGpu()
          && !all.isEmpty()
          && all.stream().noneMatch(s -> s.exporter().watchesGpus())) {
        findings.add(withoutGpus(row.job(), enabled));
      }
    }
    return findings;
  }

  private static CheckResult withoutGpus(Job job, List<Exporter> enabled) {
    String lack = "no exporter reports the GPUs of " + job;
    return enabled.stream().anyMatch(Exporter::owesGpus)
        ? CheckResult.fault(
            lack
                + ", so such jobs never get a summary. Have the GPU exporter label its series with"
                + " the job's id, or take it out of prometheus.exporters.")
        : CheckResult.warning(
            lack
                + ", so summaries have no GPU figures. Install one, and add it to"
                + " prometheus.exporters.");
  }

  private static boolean standsIn(Absence.Sighting used, Absence.Sighting unused) {
    return HostList.sameHost(used.node(), unused.node())
        && (used.exporter().watchesGpus() || !unused.exporter().watchesGpus())
        && (used.exporter().watchesNodes() || !unused.exporter().watchesNodes());
  }
}
