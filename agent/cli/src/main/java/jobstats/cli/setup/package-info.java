/** {@code jobstats setup}: finds what a site has, and plans the rest. */
@NullMarked
package jobstats.cli.setup;

import org.jspecify.annotations.NullMarked;
