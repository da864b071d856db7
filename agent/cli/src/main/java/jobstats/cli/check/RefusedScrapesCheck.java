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
                    + ", so jobs there have no data. With PrivateData=jobs or --allow,"
                    + " jobstats-node answers only the hosts that it knows. Add Prometheus's to"
                    + " --allow in /etc/default/jobstats-node there; jobstats setup prints the"
                    + " commands. If Prometheus runs on that node, add its account to"
                    + " --allow-user."));
  }
}
