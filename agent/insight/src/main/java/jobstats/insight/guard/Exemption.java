package jobstats.insight.guard;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.config.Durations;
import jobstats.core.fault.Printable;

/**
 * An owner's claim, in the job's comment, that its GPUs have to be idle for some time.
 *
 * @param seconds 0 if the claim lacks a time that can be read, or a reason
 */
public record Exemption(long seconds, String reason) {
  private static final int LONGEST_REASON = 200;
  private static final Pattern CLAIM =
      Pattern.compile("(?is)jobstats: ?idle ?= ?([\\w.]{0,30})(.*)");

  /** Empty if the comment makes no claim. */
  public static Optional<Exemption> in(String comment) {
    Matcher claim = CLAIM.matcher(comment);
    if (!claim.find()) {
      return Optional.empty();
    }
    String reason = claim.group(2).replaceFirst("^[\\s,;:-]+", "").strip();
    boolean whole = claim.group(1).matches(".*[a-zA-Z]") && hasWords(reason);
    long seconds = whole ? Durations.parse(claim.group(1)).orElse(Duration.ZERO).toSeconds() : 0;
    return Optional.of(new Exemption(seconds, Printable.excerpt(reason, LONGEST_REASON)));
  }

  /** The comment with a claim of {@code time}. Of an earlier claim, only the time is replaced. */
  static String addedTo(String comment, String time) {
    String start = "jobstats:idle=" + time;
    Matcher claim = CLAIM.matcher(comment);
    if (!claim.find()) {
      return (comment.isBlank() ? "" : comment + " ") + start + " REASON";
    }
    // What follows must not run into the new time, as it would after a time that was too long.
    String gap = claim.group(2).matches("(?s)[\\w.].*") ? " " : "";
    return comment.substring(0, claim.start())
        + start
        + gap
        + claim.group(2)
        + (hasWords(claim.group(2)) ? "" : " REASON");
  }

  private static boolean hasWords(String reason) {
    return reason.codePoints().anyMatch(Character::isLetterOrDigit);
  }
}
