/** Seeded finished jobs: their series, their rows in Slurm's job table and their true summaries. */
@NullMarked
package jobstats.lab.synthetic;

import org.jspecify.annotations.NullMarked;
