/** Warns the owners of idle GPUs, and cancels their jobs where a policy asks for it. */
@NullMarked
package jobstats.insight.guard;

import org.jspecify.annotations.NullMarked;
