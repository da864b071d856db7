package jobstats.cli.report;

import java.time.ZoneId;

/**
 * How a report is shown.
 *
 * @param unicode whether sparklines may use block characters
 * @param allNodes whether a wide job's nodes and GPUs are all listed
 */
public record Look(boolean colour, boolean unicode, boolean allNodes, ZoneId zone) {}
