/** What jobs drew, measured or estimated, and how it is kept in their summaries. */
@NullMarked
package jobstats.insight.energy;

import org.jspecify.annotations.NullMarked;
