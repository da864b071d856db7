/** The command line and the configuration, and how they become passes. */
@NullMarked
package jobstats.backfill.command;

import org.jspecify.annotations.NullMarked;
