package jobstats.core.store;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;

/** Writes AdminComment. It keeps other programs' text, and never truncates a summary. */
public record CommentStore(Writer writer, boolean overwriteForeign, Log log) implements Store {
  /** A way to set AdminComment. */
  public interface Writer {
    /** Whether the row can be named at all. */
    boolean canAddress(Row row);

    /** Writes comments that fit the column. */
    List<Outcome> write(List<Write> writes);
  }

  /** Whether the comment is a site's own text. */
  public static boolean isForeign(String comment) {
    return !comment.isEmpty() && Js1.in(comment).isEmpty() && !Js1.isLowerCased(comment);
  }

  @Override
  public List<Row> lacking(List<Row> rows) {
    return rows.stream()
        .filter(row -> Js1.in(row.comment()).isEmpty() && mayReplace(row) && writer.canAddress(row))
        .toList();
  }

  @Override
  public List<Optional<Js1>> stored(List<Row> rows) {
    return rows.stream().map(row -> Js1.in(row.comment())).toList();
  }

  @Override
  public List<Outcome> write(List<Write> writes) {
    List<Write> allowed = writes.stream().filter(write -> refusal(write).isEmpty()).toList();
    Iterator<Outcome> written =
        (allowed.isEmpty() ? List.<Outcome>of() : writer.write(allowed)).iterator();
    List<Outcome> outcomes = new ArrayList<>();
    for (Write write : writes) {
      Outcome outcome = refusal(write).orElseGet(written::next);
      if (outcome instanceof Outcome.Stored && isForeign(write.row().comment())) {
        log.info(
            write.row().job() + ": overwrote the comment " + Printable.of(write.row().comment()));
      }
      outcomes.add(outcome);
    }
    return outcomes;
  }

  private Optional<Outcome> refusal(Write write) {
    if (!mayReplace(write.row())) {
      return Optional.of(new Outcome.Refused("its AdminComment is not JS1, and is kept"));
    }
    if (!writer.canAddress(write.row())) {
      return Optional.of(
          new Outcome.Refused("sacctmgr cannot address this attempt; the sql store can"));
    }
    return write.comment().fitsColumn()
        ? Optional.empty()
        : Optional.of(Outcome.tooLarge(write.comment()));
  }

  private boolean mayReplace(Row row) {
    return overwriteForeign || !isForeign(row.comment());
  }
}
