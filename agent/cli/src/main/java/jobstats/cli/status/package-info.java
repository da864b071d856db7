@NullMarked
package jobstats.cli.status;

import org.jspecify.annotations.NullMarked;
