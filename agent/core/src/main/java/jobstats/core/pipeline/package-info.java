/**
 * From a batch of jobs to their JS1 comments. The epilog, the backfill and the command all come
 * through here.
 */
@NullMarked
package jobstats.core.pipeline;

import org.jspecify.annotations.NullMarked;
