/** The report that people read: what a job had, what it used, and what to change. */
@NullMarked
package jobstats.cli.report;

import org.jspecify.annotations.NullMarked;
