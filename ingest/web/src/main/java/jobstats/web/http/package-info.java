/** Routes, and the checks that every request passes. */
@NullMarked
package jobstats.web.http;

import org.jspecify.annotations.NullMarked;
