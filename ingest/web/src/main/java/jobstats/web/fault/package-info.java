/** How a request is turned down. */
@NullMarked
package jobstats.web.fault;

import org.jspecify.annotations.NullMarked;
