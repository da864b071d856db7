/** GPU models, and the nodes that have them. */
@NullMarked
package jobstats.insight.gpu;

import org.jspecify.annotations.NullMarked;
