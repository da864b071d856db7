/** Usage: the part of every attempt that lies in a period, by group. */
@NullMarked
package jobstats.insight.usage;

import org.jspecify.annotations.NullMarked;
