package jobstats.core.js1;

import java.util.Optional;
import jobstats.core.json.Json;

/** A summary as it stands in AdminComment, after {@code JS1:}. */
public record Js1(String payload) {
  public static final String PREFIX = "JS1:";

  /** The job ran for less than two sampling periods. */
  public static final Js1 SHORT = new Js1("Short");

  /** No data exists for the job. */
  public static final Js1 NONE = new Js1("None");

  /** What AdminComment holds, in bytes. */
  public static final int COLUMN_SIZE = 65_535;

  /** The summary in {@code comment}, if that is ours. It may yet prove corrupt. */
  public static Optional<Js1> in(String comment) {
    String text = comment.strip();
    return text.startsWith(PREFIX)
        ? Optional.of(new Js1(text.substring(PREFIX.length())))
        : Optional.empty();
  }

  /** Whether {@code comment} was JS1 until the sacctmgr of Slurm 22.05 lower-cased it. */
  public static boolean isLowerCased(String comment) {
    return comment.startsWith("js1:h4si")
        || comment.equals("js1:short")
        || comment.equals("js1:none");
  }

  public static Js1 of(Json document) {
    return new Js1(Js1Codec.encode(document));
  }

  public boolean isMarker() {
    return equals(SHORT) || equals(NONE);
  }

  public boolean fitsColumn() {
    return PREFIX.length() + payload.length() <= COLUMN_SIZE;
  }

  /** The whole JSON of a summary that is no marker. */
  public Json.Obj document() {
    return Js1Codec.decode(payload);
  }

  @Override
  public String toString() {
    return PREFIX + payload;
  }

  /** Whether the comment has neither a summary, nor word that the job was too short for one. */
  public static boolean isLackingIn(String comment) {
    return in(comment).map(NONE::equals).orElse(true);
  }
}
