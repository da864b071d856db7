/** What the server keeps on disk and in memory. */
@NullMarked
package jobstats.web.state;

import org.jspecify.annotations.NullMarked;
