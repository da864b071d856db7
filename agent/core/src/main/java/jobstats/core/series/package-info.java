/** Time series, and how exporters' series become a job's own. No I/O. */
@NullMarked
package jobstats.core.series;

import org.jspecify.annotations.NullMarked;
