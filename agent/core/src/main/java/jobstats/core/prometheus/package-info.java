/** Asks Prometheus, or a server with its API, for jobs' samples. */
@NullMarked
package jobstats.core.prometheus;

import org.jspecify.annotations.NullMarked;
