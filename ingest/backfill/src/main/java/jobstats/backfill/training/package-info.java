/** What the build runs to fill the JVM's start-up cache. */
@NullMarked
package jobstats.backfill.training;

import org.jspecify.annotations.NullMarked;
