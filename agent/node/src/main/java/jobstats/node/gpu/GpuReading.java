package jobstats.node.gpu;

/** A GPU at one moment. Shares run from 0 to 1, and what is not known is NaN. */
public record GpuReading(
    double load,
    double usedBytes,
    double totalBytes,
    double sm,
    double tensor,
    double throttled,
    NewFaults faults) {}
