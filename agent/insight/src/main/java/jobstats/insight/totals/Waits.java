package jobstats.insight.totals;

/** How long some jobs waited from their eligible times, in seconds. */
public record Waits(long median, long ninetiethPercentile) {}
