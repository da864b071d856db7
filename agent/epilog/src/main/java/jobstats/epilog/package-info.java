/** What runs when a job ends: the epilog, its spool, and the worker that drains it. */
@NullMarked
package jobstats.epilog;

import org.jspecify.annotations.NullMarked;
