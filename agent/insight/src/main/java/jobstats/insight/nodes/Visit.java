package jobstats.insight.nodes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs of one workload in one place that count as a single observation, as they may share an input
 * or slow each other: the tasks of an array, and runs that follow one another or start close
 * together.
 *
 * @param value what is usual among them, by {@link Trouble#valueOf}
 */
record Visit(List<NodePart> parts, List<NodeRun> runs, double value) {
  private static final int CLOSE_SECONDS = 6 * 3600;

  /** From the runs of one series, oldest first. */
  static List<Visit> of(List<NodeRun> runs, Trouble trouble, boolean ofGpus) {
    List<List<NodeRun>> groups = new ArrayList<>();
    Map<List<NodePart>, List<NodeRun>> latest = new HashMap<>();
    Map<Map.Entry<Integer, List<NodePart>>, List<NodeRun>> arrays = new HashMap<>();
    List<NodePart> previous = List.of();
    for (NodeRun run : runs) {
      List<NodePart> parts = run.placement().parts(ofGpus);
      List<NodeRun> group = run.array() == 0 ? null : arrays.get(Map.entry(run.array(), parts));
      if (group == null) {
        group = latest.get(parts);
        if (group == null
            || (!parts.equals(previous)
                && run.start() - group.getFirst().start() > CLOSE_SECONDS)) {
          group = new ArrayList<>(1);
          groups.add(group);
          latest.put(parts, group);
        }
        if (run.array() != 0) {
          arrays.put(Map.entry(run.array(), parts), group);
        }
      }
      group.add(run);
      previous = parts;
    }
    List<Visit> visits = new ArrayList<>(groups.size());
    for (List<NodeRun> group : groups) {
      double[] values = new double[group.size()];
      Arrays.setAll(values, i -> trouble.valueOf(group.get(i)));
      visits.add(
          new Visit(
              group.getFirst().placement().parts(ofGpus),
              group,
              trouble.usual(values, values.length)));
    }
    return visits;
  }

  NodeRun first() {
    return runs.getFirst();
  }
}
