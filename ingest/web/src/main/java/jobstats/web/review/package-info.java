/** What is said of single jobs, measured without holding up their pages. */
@NullMarked
package jobstats.web.review;

import org.jspecify.annotations.NullMarked;
