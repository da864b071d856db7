package jobstats.backfill.pass;

import java.util.function.BooleanSupplier;

/**
 * When a pass stops early.
 *
 * @param writes how many jobs it may write; those that it cannot write do not count, so they starve
 *     no others
 * @param late whether it must start no more batches
 * @param stopping whether it must drop those that are under way, too
 */
public record Limits(long writes, BooleanSupplier late, BooleanSupplier stopping) {}
