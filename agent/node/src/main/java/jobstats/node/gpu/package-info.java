/** GPUs, and the jobs that hold them. */
@NullMarked
package jobstats.node.gpu;

import org.jspecify.annotations.NullMarked;
