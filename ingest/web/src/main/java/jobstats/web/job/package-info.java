/** Jobs from Slurm's database, each only for those who may see it. */
@NullMarked
package jobstats.web.job;

import org.jspecify.annotations.NullMarked;
