/** What the web server and its clients agree on. */
@NullMarked
package jobstats.insight.server;

import org.jspecify.annotations.NullMarked;
