/** {@code jobstats energy}, and the banner at the end of a job. */
@NullMarked
package jobstats.cli.energy;

import org.jspecify.annotations.NullMarked;
