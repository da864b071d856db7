/** The processors' energy counters. */
@NullMarked
package jobstats.node.rapl;

import org.jspecify.annotations.NullMarked;
