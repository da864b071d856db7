package jobstats.energy.carbon;

/** A steady draw of power from {@code start} up to {@code end}. */
public record Load(long start, long end, double watts) {}
