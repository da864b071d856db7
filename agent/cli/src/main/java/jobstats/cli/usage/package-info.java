/** {@code jobstats usage} and {@code jobstats digest}. */
@NullMarked
package jobstats.cli.usage;

import org.jspecify.annotations.NullMarked;
