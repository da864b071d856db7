/** What jobs drew, measured or estimated, and how it is kept in their summaries. */
@NullMarked
package jobstats.energy.job;

import org.jspecify.annotations.NullMarked;
