/** How figures and tables are spelt, on every surface. */
@NullMarked
package jobstats.core.text;

import org.jspecify.annotations.NullMarked;
