/** {@code jobstats gpus}. */
@NullMarked
package jobstats.cli.gpus;

import org.jspecify.annotations.NullMarked;
