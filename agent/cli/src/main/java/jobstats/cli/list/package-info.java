/** The list commands. */
@NullMarked
package jobstats.cli.list;

import org.jspecify.annotations.NullMarked;
