@NullMarked
package jobstats.insight.diagnosis;

import org.jspecify.annotations.NullMarked;
