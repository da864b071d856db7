/** What a script should ask for, by its earlier runs and the limits of the cluster. */
@NullMarked
package jobstats.insight.advice;

import org.jspecify.annotations.NullMarked;
