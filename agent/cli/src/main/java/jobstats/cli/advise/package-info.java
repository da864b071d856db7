/** {@code jobstats advise}: what a script should ask for, and the record of that advice. */
@NullMarked
package jobstats.cli.advise;

import org.jspecify.annotations.NullMarked;
