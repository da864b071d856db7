package jobstats.core.store;

import java.util.List;
import java.util.stream.IntStream;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;

/** A comment for a row, to be written only if the row is still as it was read. */
public record Write(Row row, Js1 comment) {
  /** Pairs each row with the comment at its place. */
  public static List<Write> of(List<Row> rows, List<Js1> comments) {
    return IntStream.range(0, rows.size())
        .mapToObj(i -> new Write(rows.get(i), comments.get(i)))
        .toList();
  }
}
