/** The {@code server} section. */
@NullMarked
package jobstats.web.config;

import org.jspecify.annotations.NullMarked;
