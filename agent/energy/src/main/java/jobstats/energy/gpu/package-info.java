/** GPU models, and the nodes that have them. */
@NullMarked
package jobstats.energy.gpu;

import org.jspecify.annotations.NullMarked;
