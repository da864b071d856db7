/** A small JSON tree on Jackson's streaming API, which starts faster than its object mapper. */
@NullMarked
package jobstats.core.json;

import org.jspecify.annotations.NullMarked;
