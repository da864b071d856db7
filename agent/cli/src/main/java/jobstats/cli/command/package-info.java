/** What every command of {@code jobstats} is made of. */
@NullMarked
package jobstats.cli.command;

import org.jspecify.annotations.NullMarked;
