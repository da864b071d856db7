/** Errors and log lines as people read them. */
@NullMarked
package jobstats.core.fault;

import org.jspecify.annotations.NullMarked;
