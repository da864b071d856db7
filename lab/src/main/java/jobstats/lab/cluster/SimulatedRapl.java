package jobstats.lab.cluster;

import java.util.Map;
import java.util.TreeMap;

/**
 * One socket's RAPL counters on each of the lab's nodes, which rise with the jobs' real CPU time.
 */
final class SimulatedRapl {
  private static final double IDLE_WATTS = 40;
  private static final double WATTS_PER_CORE = 10;
  private static final double DRAM_WATTS = 8;

  private final long began = System.currentTimeMillis();
  private final Map<String, Double> cpuSeconds = new TreeMap<>();

  SimulatedRapl(Lab lab) {
    lab.run("sinfo", "--noheader", "--Node", "--format=%N")
        .checked()
        .lines()
        .forEach(node -> cpuSeconds.put(node.strip(), 0.0));
  }

  void count(String node, double seconds) {
    cpuSeconds.merge(node, seconds, Double::sum);
  }

  String exposition(String cluster, long now) {
    double seconds = (now - began) / 1000.0;
    StringBuilder text = new StringBuilder();
    cpuSeconds.forEach(
        (node, busy) ->
            Map.of(
                    "package",
                    (IDLE_WATTS * seconds + WATTS_PER_CORE * busy) % 262_143.328_850,
                    "dram",
                    DRAM_WATTS * seconds % 65_712.999_613)
                .forEach(
                    (zone, joules) ->
                        text.append(
                            "node_rapl_%s_joules_total{cluster=\"%s\",instance=\"%s:9100\",index=\"0\"} %s %s\n"
                                .formatted(zone, cluster, node, joules, now))));
    return text.toString();
  }
}
