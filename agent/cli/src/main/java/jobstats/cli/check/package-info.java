/** The check commands. */
@NullMarked
package jobstats.cli.check;

import org.jspecify.annotations.NullMarked;
