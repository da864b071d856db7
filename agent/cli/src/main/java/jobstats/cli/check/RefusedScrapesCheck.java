package jobstats.cli.check;

import java.util.List;
import java.util.Set;
import jobstats.core.job.HostList;
import jobstats.core.prometheus.ActiveTargets;

/** No exporter of ours turns Prometheus away. */
final class RefusedScrapesCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    ActiveTargets targets = inspection.targets();
    if (targets.targets().stream().noneMatch(ActiveTargets.Target::answers403)) {
      return List.of();
    }
    Set<String> nodes =
        RefusedScrapes.among(
                targets,
                inspection.config().prometheus(),
                inspection.controller().cluster(),
                inspection.nodes())
            .nodes();
    return nodes.isEmpty()
        ? List.of()
        : List.of(
            CheckResult.fault(
                "Prometheus gets HTTP 403 from "
                    + HostList.brief(nodes)
                    + ", so jobs there have no data. Where PrivateData hides jobs, jobstats-node"
                    + " answers only its own host, the controllers and the addresses after --allow."
                    + " Add Prometheus's to OPTIONS in /etc/default/jobstats-node there; jobstats"
                    + " setup prints the commands."));
  }
}
