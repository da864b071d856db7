/** Finds rows in Slurm's job table by their end, and remembers where to look next. */
@NullMarked
package jobstats.backfill.scan;

import org.jspecify.annotations.NullMarked;
