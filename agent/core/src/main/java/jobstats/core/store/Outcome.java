package jobstats.core.store;

import jobstats.core.js1.Js1;

/** What became of one write. Only {@link Stored} changed the database. */
public sealed interface Outcome {
  Outcome STORED = new Stored();
  Outcome OVERTAKEN = new Overtaken();

  /** The comment is in the store. */
  record Stored() implements Outcome {}

  /** Someone else changed the row since it was read, and theirs stays. */
  record Overtaken() implements Outcome {}

  /** This store cannot take the comment, now or later. */
  record Refused(String reason) implements Outcome {}

  /** Nothing was written, but a later try may succeed. */
  record RetryLater(String reason) implements Outcome {}

  static Outcome tooLarge(Js1 comment) {
    return new Refused(
        "its summary has "
            + comment.toString().length()
            + " bytes, and AdminComment holds "
            + Js1.COLUMN_SIZE
            + ". It is never truncated; an external_database would take it.");
  }
}
