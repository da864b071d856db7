package jobstats.core.job;

import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/**
 * A job id as a user types it: {@code 7}, the array task {@code 7_3} or the component {@code 7+1}.
 */
public record JobId(String text) {
  private static final Pattern FORM = Pattern.compile("[1-9]\\d{0,9}([_+](0|[1-9]\\d{0,9}))?");

  public JobId {
    if (!FORM.matcher(text).matches()) {
      throw new Failure(
          Printable.quoted(text) + " is not a job id. Give one such as 4711, 4711_3 or 4711+1.");
    }
  }

  public static JobId of(long rawId) {
    return new JobId(Long.toString(rawId));
  }

  /** The array's or the heterogeneous job's id in a label, or else all of it. */
  public static String leaderOf(String label) {
    int end = Math.max(label.indexOf('_'), label.indexOf('+'));
    return end < 0 ? label : label.substring(0, end);
  }

  /** Whether this names the job, by the id that sacct shows or by its raw id. */
  public boolean names(String label, long rawId) {
    return text.equals(label) || text.equals(Long.toString(rawId));
  }

  @Override
  public String toString() {
    return text;
  }
}
