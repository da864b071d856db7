@NullMarked
package jobstats.insight.totals;

import org.jspecify.annotations.NullMarked;
