/** What the templates show, and how they word it. */
@NullMarked
package jobstats.web.page;

import org.jspecify.annotations.NullMarked;
