/** Who is asking, and what they may see. */
@NullMarked
package jobstats.web.identity;

import org.jspecify.annotations.NullMarked;
