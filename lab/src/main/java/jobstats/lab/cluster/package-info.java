/** A real Slurm cluster on loopback, and copies of the product installed in it. */
@NullMarked
package jobstats.lab.cluster;

import org.jspecify.annotations.NullMarked;
