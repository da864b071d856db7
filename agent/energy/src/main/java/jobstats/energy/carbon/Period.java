package jobstats.energy.carbon;

/** The grid's intensity from {@code start} up to {@code end}. */
public record Period(long start, long end, Intensity intensity) {}
