@NullMarked
package jobstats.insight.waiting;

import org.jspecify.annotations.NullMarked;
