/** What a job made of its allocation, in figures, over time and in words. */
@NullMarked
package jobstats.insight.usage;

import org.jspecify.annotations.NullMarked;
