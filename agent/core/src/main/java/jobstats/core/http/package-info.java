/** The one way to call a web server. */
@NullMarked
package jobstats.core.http;

import org.jspecify.annotations.NullMarked;
