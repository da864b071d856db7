/** What the backfill shows of itself: to a terminal, and to Prometheus. */
@NullMarked
package jobstats.backfill.monitor;

import org.jspecify.annotations.NullMarked;
