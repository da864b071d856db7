package jobstats.backfill.command;

import java.util.List;
import jobstats.backfill.goal.Fate;

/** What a run is for. */
enum Mode {
  FILL,
  /** A fill whose cost does not grow with the table: the timer's and the daemon's. */
  REGULAR,
  REDO_NONE,
  REDO_ALL,
  REDO_ENERGY,
  COMPARE;

  /** The counts that its last line always has. */
  List<Fate> fates() {
    return this == COMPARE
        ? List.of(Fate.SAME, Fate.DIFFERENT, Fate.NO_DATA, Fate.FAILED)
        : List.of(Fate.STORED, Fate.SHORT, Fate.NO_DATA, Fate.KEPT, Fate.FAILED);
  }
}
