/** A job's use over time, in few enough points to draw. */
@NullMarked
package jobstats.web.plot;

import org.jspecify.annotations.NullMarked;
