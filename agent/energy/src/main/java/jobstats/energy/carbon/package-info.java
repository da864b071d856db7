/** The carbon intensity of a site's electricity. Times are seconds since 1970. */
@NullMarked
package jobstats.energy.carbon;

import org.jspecify.annotations.NullMarked;
