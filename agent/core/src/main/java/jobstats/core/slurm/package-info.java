/** Slurm's own commands. */
@NullMarked
package jobstats.core.slurm;

import org.jspecify.annotations.NullMarked;
