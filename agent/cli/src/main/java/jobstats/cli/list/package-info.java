/** {@code jobstats list}: many jobs from one call of sacct. */
@NullMarked
package jobstats.cli.list;

import org.jspecify.annotations.NullMarked;
