/** Jobs as Slurm describes them. Values only. */
@NullMarked
package jobstats.core.job;

import org.jspecify.annotations.NullMarked;
