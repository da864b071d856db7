/** {@code jobstats-ingest}, which gives a summary to every ended job that lacks one. */
@NullMarked
package jobstats.backfill;

import org.jspecify.annotations.NullMarked;
