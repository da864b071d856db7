/** The footprint commands. */
@NullMarked
package jobstats.cli.footprint;

import org.jspecify.annotations.NullMarked;
