package jobstats.core.slurm;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jobstats.core.accounting.JobQuery;
import jobstats.core.job.JobState;

/** Spells a query in sacct's options. */
final class SacctOptions {
  /** sacct takes no smaller number for a time. */
  private static final long EARLIEST = 1_000_000;

  /** sacct splits a list at commas and quotes. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\w.+@/=-]{1,200}");

  private static final int MOST_NAMES = 300;

  private SacctOptions() {}

  /** The query in parts of one call each, as one call cannot ask about now and about a span. */
  static List<JobQuery> calls(JobQuery query) {
    Map<Boolean, Set<JobState>> states =
        query.states().stream()
            .collect(
                Collectors.partitioningBy(query.presentStates()::contains, Collectors.toSet()));
    return query.states().isEmpty()
        ? List.of(query)
        : states.values().stream().filter(some -> !some.isEmpty()).map(query::inStates).toList();
  }

  /** The options for one of {@link #calls}. */
  static List<String> of(JobQuery call) {
    List<String> options = new ArrayList<>();
    if (call.scope().users().isEmpty()) {
      options.add("--allusers");
    }
    addList(options, "--user=", call.scope().users());
    addList(options, "--accounts=", call.scope().accounts());
    addList(options, "--partition=", call.scope().partitions());
    addList(options, "--name=", call.names());
    addList(options, "--jobs=", call.ids());
    Set<JobState> states = new TreeSet<>(call.states());
    if (states.stream().anyMatch(JobState::isEnd)) {
      // The earlier rows of a resized job keep this state, however it ended.
      states.add(JobState.RESIZING);
    }
    addList(options, "--state=", states);
    if (!call.presentStates().isEmpty()) {
      options.add("--starttime=now");
    } else if (call.ids().isEmpty() || call.from() > 0 || call.until() != JobQuery.OPEN) {
      // In seconds, as a local time can be ambiguous.
      options.add("--starttime=uts" + Math.max(EARLIEST, call.from()));
      options.add(
          "--endtime="
              + (call.until() == JobQuery.OPEN ? "now" : "uts" + Math.max(EARLIEST, call.until())));
    }
    return options;
  }

  static boolean areListable(Collection<String> names) {
    return names.size() <= MOST_NAMES && names.stream().allMatch(PLAIN_NAME.asMatchPredicate());
  }

  private static void addList(List<String> options, String option, Collection<?> items) {
    if (!items.isEmpty()) {
      options.add(items.stream().map(String::valueOf).collect(Collectors.joining(",", option, "")));
    }
  }
}
