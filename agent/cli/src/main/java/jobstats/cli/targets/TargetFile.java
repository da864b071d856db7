package jobstats.cli.targets;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.cli.status.PublicFile;
import jobstats.cli.status.StatusFile;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.core.job.HostList;
import jobstats.core.json.JsonReader;
import jobstats.core.slurm.Slurm;

/** One cluster's file for Prometheus's discovery. Only a whole answer of slurmctld changes it. */
public record TargetFile(Path directory, String cluster) {
  /** Where jobstats-targets.service writes. */
  public static final Path DIRECTORY = Path.of("/var/lib/jobstats-targets");

  public static final int MAX_BYTES = 64 << 20;

  public Path path() {
    return directory.resolve(cluster + ".json");
  }

  /** Returns whether the targets changed. The status file beside them is written every time. */
  public boolean update(Slurm slurm, TargetList list, InstantSource clock) {
    List<ListedNode> nodes = ListedNode.ask(slurm, cluster);
    if (nodes.isEmpty()) {
      throw new Failure("`scontrol show nodes` lists no node");
    }
    String old = Files.exists(path()) ? TextFile.latin1(path(), MAX_BYTES) : "";
    String text = list.text(nodes);
    boolean changed = !text.equals(old);
    if (changed) {
      requireGone(slurm, old, nodes);
      PublicFile.replace(path(), text);
    }
    StatusFile status = new StatusFile(directory, cluster);
    status.add(
        "jobstats_targets_last_success_timestamp_seconds",
        (double) clock.instant().getEpochSecond());
    nodes.stream()
        .filter(node -> node.exists() && !node.isUp())
        .map(node -> HostList.shortName(node.name()))
        .distinct()
        .forEach(
            name -> {
              Map<String, String> labels = new HashMap<>(list.labels());
              labels.put("node", name);
              status.add("jobstats_targets_node_off", labels, 1);
            });
    status.write();
    return changed;
  }

  /** A list that ends after a line looks whole, so a second command must miss the same nodes. */
  private void requireGone(Slurm slurm, String old, List<ListedNode> nodes) {
    Set<String> missing = new HashSet<>(nodesIn(old));
    nodes.forEach(node -> missing.remove(node.name()));
    if (missing.isEmpty()) {
      return;
    }
    List<String> options =
        List.of(slurm.aimAt(cluster), "--all", "--noheader", "--Node", "--format=%N");
    missing.retainAll(
        slurm
            .command("sinfo", options)
            .run()
            .lines()
            .map(String::strip)
            .collect(Collectors.toSet()));
    if (!missing.isEmpty()) {
      throw new Failure(
          "scontrol leaves out "
              + HostList.brief(missing)
              + ", which sinfo lists. The next run tries again.");
    }
  }

  /** A damaged file is as good as none. */
  private Set<String> nodesIn(String text) {
    try {
      return TargetList.nodesIn(JsonReader.read(text, path().toString()));
    } catch (Failure _) {
      return Set.of();
    }
  }
}
