/** What a job used, and the arithmetic that gets there. No I/O. */
@NullMarked
package jobstats.core.summary;

import org.jspecify.annotations.NullMarked;
