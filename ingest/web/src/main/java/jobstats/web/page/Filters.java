package jobstats.web.page;

import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobState;
import jobstats.web.http.Query;

/**
 * The search form as it was filled in, with the dates that were taken if it had none.
 *
 * @param query also has the arguments that are {@link #KEPT}
 */
public record Filters(
    Query query, List<String> clusters, LocalDate from, LocalDate to, UnknownNames unknown) {
  /** The arguments that choose jobs, each with the words that stand before its value. */
  public static final List<Map.Entry<String, String>> FIELDS =
      List.of(
          Map.entry("cluster", "Cluster"),
          Map.entry("user", "User"),
          Map.entry("from", "From"),
          Map.entry("to", "To"),
          Map.entry("state", "State"),
          Map.entry("account", "Account"),
          Map.entry("partition", "Partition"),
          Map.entry("name", "Name has"),
          Map.entry("attempts", "Attempts"),
          Map.entry("idle_minutes", "A GPU idle for"),
          Map.entry("exact_account", "Sub-accounts"),
          Map.entry("account_level", "Accounts at level"));

  /** The arguments that arrange a page, which filtering leaves as they are. */
  public static final List<String> KEPT = List.of("by", "sort", "reverse", "zone");

  /** The choices of {@code idle_minutes}. */
  public static final List<String> IDLE_MINUTES = List.of("10", "30", "60", "240");

  public static final List<JobState> STATES =
      List.of(
          JobState.RUNNING,
          JobState.COMPLETED,
          JobState.FAILED,
          JobState.CANCELLED,
          JobState.TIMEOUT,
          JobState.OUT_OF_MEMORY,
          JobState.NODE_FAIL,
          JobState.PREEMPTED,
          JobState.REQUEUED);

  /** A filter that is on, in words, and the query without it. */
  public record Active(String label, String value, Query without) {}

  /** Finds the names that may be mistyped. */
  @FunctionalInterface
  public interface UnknownNames {
    /** A sentence on each. {@code found} is whether any job matches, which proves a lone name. */
    List<String> sentences(boolean found);
  }

  public List<Active> active() {
    return FIELDS.stream()
        .filter(field -> !words(field.getKey()).isEmpty())
        .map(
            field ->
                new Active(field.getValue(), words(field.getKey()), query.with(field.getKey(), "")))
        .toList();
  }

  public boolean isOn(String flag) {
    return query.get(flag).matches("(?i)1|true");
  }

  public static String minutes(String minutes) {
    return switch (minutes) {
      case "1" -> "a minute";
      case "60" -> "an hour";
      case "240" -> "4 hours";
      default -> minutes + " minutes";
    };
  }

  private String words(String argument) {
    String value = query.get(argument);
    if (value.isEmpty()) {
      return "";
    }
    return switch (argument) {
      case "user" -> value.equals("*") ? "" : Printable.excerpt(value, 40);
      case "state" -> Printable.excerpt(value, 40).toLowerCase(Locale.ROOT).replace('_', ' ');
      case "attempts" -> "all";
      case "idle_minutes" -> minutes(value);
      case "exact_account" -> isOn(argument) ? "left out" : "";
      default -> Printable.excerpt(value, 40);
    };
  }
}
