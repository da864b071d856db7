/** Finds the jobs that a user names, and their summaries. */
@NullMarked
package jobstats.cli.lookup;

import org.jspecify.annotations.NullMarked;
