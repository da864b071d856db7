/** The read path: all that can be said of a job, and the totals of many. */
@NullMarked
package jobstats.insight.assessment;

import org.jspecify.annotations.NullMarked;
