/** What a job asks of sbatch: reading that from a script or a command, and changing it. */
@NullMarked
package jobstats.insight.script;

import org.jspecify.annotations.NullMarked;
