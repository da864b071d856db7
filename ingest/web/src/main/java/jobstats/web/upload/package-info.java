/** The bundles that users keep on the server. */
@NullMarked
package jobstats.web.upload;

import org.jspecify.annotations.NullMarked;
