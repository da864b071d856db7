@NullMarked
package jobstats.insight.compare;

import org.jspecify.annotations.NullMarked;
