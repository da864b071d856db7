/** The energy commands. */
@NullMarked
package jobstats.cli.energy;

import org.jspecify.annotations.NullMarked;
