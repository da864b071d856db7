/** Hourly GPU use and its impact, by the formulas of e-footprint 19's GPU job. */
@NullMarked
package jobstats.energy.footprint;

import org.jspecify.annotations.NullMarked;
