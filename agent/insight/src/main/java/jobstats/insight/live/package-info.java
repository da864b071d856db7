/** What running jobs do now, and since when their GPUs have been idle. */
@NullMarked
package jobstats.insight.live;

import org.jspecify.annotations.NullMarked;
