/** {@code jobstats footprint}. */
@NullMarked
package jobstats.cli.footprint;

import org.jspecify.annotations.NullMarked;
