/** What a cluster's nodes could have given, at each time. */
@NullMarked
package jobstats.insight.capacity;

import org.jspecify.annotations.NullMarked;
