/** Advice on a job, from rules that are data and can run no code. */
@NullMarked
package jobstats.insight.notes;

import org.jspecify.annotations.NullMarked;
