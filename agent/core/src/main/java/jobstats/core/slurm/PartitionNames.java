package jobstats.core.slurm;

import java.util.List;

/** Asks the controller for the names of a cluster's partitions, the hidden ones too. */
public final class PartitionNames {
  private PartitionNames() {}

  public static List<String> of(Slurm slurm, String cluster) {
    return slurm
        .command("sinfo", List.of("--all", "--noheader", "--format=%R", "--clusters=" + cluster))
        .run()
        .lines()
        .map(String::strip)
        .toList();
  }
}
