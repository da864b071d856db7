/** Where jobs' rows are read and their summaries written. */
@NullMarked
package jobstats.core.store;

import org.jspecify.annotations.NullMarked;
