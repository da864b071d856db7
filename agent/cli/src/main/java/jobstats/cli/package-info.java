/** The native binary: {@code jobstats}, and its other names. */
@NullMarked
package jobstats.cli;

import org.jspecify.annotations.NullMarked;
