/** The files that a site writes, read into checked values. */
@NullMarked
package jobstats.core.config;

import org.jspecify.annotations.NullMarked;
