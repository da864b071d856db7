/** What each address answers. */
@NullMarked
package jobstats.web.route;

import org.jspecify.annotations.NullMarked;
