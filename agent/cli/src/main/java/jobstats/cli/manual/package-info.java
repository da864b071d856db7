/** The man page and the shells' completions, made from the commands' own definitions. */
@NullMarked
package jobstats.cli.manual;

import org.jspecify.annotations.NullMarked;
