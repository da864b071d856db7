package jobstats.cli.report;

import java.time.ZoneId;

/**
 * How a report is shown, and what it has on request.
 *
 * @param unicode whether sparklines may use block characters
 * @param allNodes whether a wide job's nodes and GPUs are all listed
 * @param details whether sections that have nothing to say are shown too
 */
public record ReportStyle(
    boolean colour,
    boolean unicode,
    boolean allNodes,
    boolean allTasks,
    boolean details,
    boolean timeline,
    boolean script,
    ZoneId zone) {
  public static ReportStyle plain() {
    return new ReportStyle(false, false, false, false, false, false, false, ZoneId.systemDefault());
  }
}
