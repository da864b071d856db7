/** {@code jobstats ID} and {@code jobstats decode}. */
@NullMarked
package jobstats.cli.show;

import org.jspecify.annotations.NullMarked;
