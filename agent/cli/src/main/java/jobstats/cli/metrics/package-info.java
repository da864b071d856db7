@NullMarked
package jobstats.cli.metrics;

import org.jspecify.annotations.NullMarked;
