package jobstats.web.page;

import jobstats.insight.nodes.NodeReport;
import jobstats.web.state.SlowAnswer;

/** The nodes and GPUs on which jobs fared worse than elsewhere. */
public record NodesPage(Filters filters, SlowAnswer<NodeReport> answer) {
  public static PageTable table(NodeReport report) {
    return PageTable.of("Suspect nodes", NodeReport.columns(), report.suspects());
  }
}
