@NullMarked
package jobstats.insight.section;

import org.jspecify.annotations.NullMarked;
