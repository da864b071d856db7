/** What jobs used and wasted, one by one and in total. */
@NullMarked
package jobstats.web.usage;

import org.jspecify.annotations.NullMarked;
