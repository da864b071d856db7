/** A job's use over time. */
@NullMarked
package jobstats.insight.timeline;

import org.jspecify.annotations.NullMarked;
