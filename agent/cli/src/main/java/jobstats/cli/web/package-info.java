/** The web commands. */
@NullMarked
package jobstats.cli.web;

import org.jspecify.annotations.NullMarked;
