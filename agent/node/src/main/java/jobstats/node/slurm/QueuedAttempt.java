package jobstats.node.slurm;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.job.HostList;
import jobstats.core.slurm.Slurm;
import jobstats.core.slurm.SlurmSettings;
import jobstats.core.slurm.Squeue;

/**
 * What squeue tells of one job, for which slurmctld packs only that job. It holds no text of the
 * owner's.
 *
 * @param label such as {@code 7_3} or {@code 7+0}, which name the one job where the number can name
 *     several
 * @param perNode the generic resources that it asked for on each node
 * @param allocated its TRES
 */
record QueuedAttempt(
    String number,
    String label,
    boolean running,
    String uid,
    String start,
    List<String> nodes,
    String perNode,
    String allocated) {
  private static final String FORMAT =
      "--Format=JobID:|,JobArrayID:|,State:|,UserID:|,StartTime:|,NodeList:|,tres-per-node:|,tres-alloc:|";

  /** As in {@code gres:gpu:a100:2}, {@code gres/gpu=2} and {@code gres/gpu}. */
  private static final Pattern PER_NODE =
      Pattern.compile("(?:gres[:/])?gpu(?::[^:=]+)??(?:[:=](\\d{1,4}))?");

  private static final Pattern IN_ALL = Pattern.compile("(?:^|,)gres/gpu=(\\d{1,4})(?:,|$)");
  private static final List<String> GPU_KINDS = List.of("gpu", "shard", "mps");

  /** Empty if slurmctld has forgotten the job. {@code id} is its number or its SLUID. */
  static Optional<QueuedAttempt> ask(Slurm slurm, String id) {
    return parse(
        Squeue.output(
            slurm, List.of("--noheader", "--all", "--states=all", "--jobs=" + id, FORMAT)),
        id);
  }

  static Optional<QueuedAttempt> parse(String text, String id) {
    return text.lines()
        .map(line -> Stream.of(line.split("\\|", -1)).map(String::strip).toList())
        .filter(words -> words.size() > 8 && (words.getFirst().equals(id) || id.startsWith("s")))
        .findFirst()
        .map(
            words ->
                new QueuedAttempt(
                    words.get(0),
                    words.get(1),
                    words.get(2).equals("RUNNING"),
                    words.get(3),
                    words.get(4),
                    HostList.expand(words.get(5)),
                    words.get(6),
                    words.get(7)));
  }

  /** How many whole GPUs it has at least, on each of its nodes. */
  int leastGpus() {
    Matcher inAll = IN_ALL.matcher(allocated);
    if (nodes.size() == 1 && inAll.find()) {
      return Integer.parseInt(inAll.group(1));
    }
    return Stream.of(perNode.split(",", -1))
        .map(PER_NODE::matcher)
        .filter(Matcher::matches)
        .mapToInt(item -> item.group(1) == null ? 1 : Integer.parseInt(item.group(1)))
        .max()
        .orElse(0);
  }

  /** Its TRES prove that only where Slurm counts every kind of GPU that the cluster has. */
  boolean hasNoGpu(SlurmSettings settings) {
    return !allocated.isEmpty()
        && GPU_KINDS.stream()
            .filter(settings.items("GresTypes")::contains)
            .map(kind -> "gres/" + kind)
            .allMatch(
                tres ->
                    settings.items("AccountingStorageTRES").contains(tres)
                        && !allocated.contains(tres));
  }

  /** The place of {@code node} among its nodes, from 0. */
  int rankOf(String node) {
    return IntStream.range(0, nodes.size())
        .filter(rank -> HostList.sameHost(nodes.get(rank), node))
        .findFirst()
        .orElse(0);
  }

  GpuAllocation with(Set<Integer> indexes) {
    return new GpuAllocation(number, uid, indexes);
  }
}
