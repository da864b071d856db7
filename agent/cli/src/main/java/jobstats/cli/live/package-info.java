/** {@code jobstats top} and {@code jobstats guard}. */
@NullMarked
package jobstats.cli.live;

import org.jspecify.annotations.NullMarked;
