@NullMarked
package jobstats.insight.workload;

import org.jspecify.annotations.NullMarked;
