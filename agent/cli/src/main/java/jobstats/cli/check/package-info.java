/** {@code jobstats check}: one class for each thing that can be wrong with a site. */
@NullMarked
package jobstats.cli.check;

import org.jspecify.annotations.NullMarked;
