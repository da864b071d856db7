/** One walk through a cluster's jobs: reading, asking and writing at the same time. */
@NullMarked
package jobstats.backfill.pass;

import org.jspecify.annotations.NullMarked;
