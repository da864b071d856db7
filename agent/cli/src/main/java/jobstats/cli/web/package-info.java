/** The commands that call the web server. */
@NullMarked
package jobstats.cli.web;

import org.jspecify.annotations.NullMarked;
