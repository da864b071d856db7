package jobstats.core.store;

import java.util.List;
import java.util.Optional;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;

/** A place for summaries. The rows of one call are ended jobs of one cluster. */
public interface Store {
  /** Those of {@code rows} whose summary is missing here, and could be put here. */
  List<Row> lacking(List<Row> rows);

  /** The summary that readers find for each row, in the same order. */
  List<Optional<Js1>> stored(List<Row> rows);

  /** One outcome for each write, in the same order. A fault of the whole store is thrown. */
  List<Outcome> write(List<Write> writes);
}
