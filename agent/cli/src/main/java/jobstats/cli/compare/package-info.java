@NullMarked
package jobstats.cli.compare;

import org.jspecify.annotations.NullMarked;
