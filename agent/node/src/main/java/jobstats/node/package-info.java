/** {@code jobstats-node}: serves what a compute node knows of its jobs. */
@NullMarked
package jobstats.node;

import org.jspecify.annotations.NullMarked;
