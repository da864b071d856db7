/** What a pass is for, and what that means for each row. Nothing here writes. */
@NullMarked
package jobstats.backfill.goal;

import org.jspecify.annotations.NullMarked;
