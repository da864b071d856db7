/** What the exporter asks of Slurm, always beside the samples and never in their way. */
@NullMarked
package jobstats.node.slurm;

import org.jspecify.annotations.NullMarked;
