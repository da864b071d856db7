package jobstats.insight.advice;

import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jobstats.insight.workload.Workload;

/**
 * The Nextflow processes that a query came across, among which one's selector can match another.
 */
final class Namesakes {
  private final Set<Workload> processes = ConcurrentHashMap.newKeySet();

  /** Returns {@code workload}. */
  Workload add(Workload workload) {
    if (workload.kind() == Workload.Kind.NEXTFLOW) {
      processes.add(workload);
    }
    return workload;
  }

  /** Gives each history its namesake, if it has one. */
  Map<Workload, WorkloadRuns> mark(Map<Workload, WorkloadRuns> found) {
    found.replaceAll(
        (own, runs) ->
            new WorkloadRuns(
                runs.latest(),
                runs.history()
                    .withNamesake(
                        processes.stream()
                            .filter(own::maySelect)
                            .map(Workload::name)
                            .min(Comparator.naturalOrder()))));
    return found;
  }
}
