package jobstats.backfill.pass;

import java.util.List;
import jobstats.backfill.goal.Verdict;
import jobstats.core.store.Outcome;

/** Where comments go: the store, the store behind an undo file, or nowhere. */
@FunctionalInterface
public interface VerdictWriter {
  /** One outcome for each, in the same order. */
  List<Outcome> write(List<Verdict.Put> puts);
}
