/** The usage index: each attempt's additive figures, in an embedded DuckDB. */
@NullMarked
package jobstats.web.index;

import org.jspecify.annotations.NullMarked;
