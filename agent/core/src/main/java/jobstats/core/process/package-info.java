/** The one way to run another program. */
@NullMarked
package jobstats.core.process;

import org.jspecify.annotations.NullMarked;
