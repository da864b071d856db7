package jobstats.insight.guard;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.Setting;
import jobstats.core.job.JobDetails;

/**
 * The jobs that a policy is for.
 *
 * @param only the names in lower case, by key; a key that is left out allows all
 * @param except the same for those that it is not for
 */
public record PolicyScope(Map<String, Set<String>> only, Map<String, Set<String>> except) {
  private static final Map<String, Function<JobDetails, String>> NAMES =
      Map.of(
          "partitions",
          JobDetails::partition,
          "accounts",
          JobDetails::account,
          "qos",
          JobDetails::qos,
          "users",
          JobDetails::user);

  static Stream<String> keys() {
    return NAMES.keySet().stream().sorted().flatMap(key -> Stream.of(key, "except_" + key));
  }

  static PolicyScope of(Setting policy) {
    Map<String, Set<String>> only = new HashMap<>();
    Map<String, Set<String>> except = new HashMap<>();
    for (String key : NAMES.keySet()) {
      Setting named = policy.get(key);
      if (named.isWritten()) {
        // An empty list could mean all or none.
        if (names(named).isEmpty()) {
          throw named.error("is empty. Name some, or leave it out to cover all.");
        }
        only.put(key, names(named));
      }
      except.put(key, names(policy.get("except_" + key)));
    }
    return new PolicyScope(only, except);
  }

  public boolean coversAll() {
    return only.isEmpty() && except.values().stream().allMatch(Set::isEmpty);
  }

  /** Every name that it has under {@code key}. */
  public Stream<String> named(String key) {
    return Stream.of(only, except)
        .flatMap(names -> names.getOrDefault(key, Set.of()).stream())
        .sorted();
  }

  boolean covers(JobDetails details) {
    return only.entrySet().stream().allMatch(entry -> has(entry, details))
        && except.entrySet().stream().noneMatch(entry -> has(entry, details));
  }

  private static boolean has(Map.Entry<String, Set<String>> names, JobDetails details) {
    String own = Objects.requireNonNull(NAMES.get(names.getKey())).apply(details);
    return names.getValue().contains(own.toLowerCase(Locale.ROOT))
        || (names.getKey().equals("users")
            && names.getValue().contains("" + details.submission().uid()));
  }

  /**
   * Commas may separate them too, as in Slurm's own lists. An editor's curly quotes are no part of
   * one.
   */
  private static Set<String> names(Setting setting) {
    return setting.texts().stream()
        .flatMap(text -> Stream.of(text.split("[,;\\s\\p{Pi}\\p{Pf}„]+", -1)))
        .filter(name -> !name.isEmpty())
        .map(name -> name.toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }
}
