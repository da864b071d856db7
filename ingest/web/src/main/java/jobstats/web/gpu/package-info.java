/** The clusters' GPUs, as Slurm has them now. */
@NullMarked
package jobstats.web.gpu;

import org.jspecify.annotations.NullMarked;
