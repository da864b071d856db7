/** The file that lets {@code --restore} take back what {@code --redo all} did. */
@NullMarked
package jobstats.backfill.undo;

import org.jspecify.annotations.NullMarked;
