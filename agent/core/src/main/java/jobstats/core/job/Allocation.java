package jobstats.core.job;

import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * What Slurm gave a job.
 *
 * @param memory in bytes, over all nodes
 * @param gpuTypes the number of GPUs by Gres type, where Slurm records types
 * @param sharesGpu whether the job has a shard or an MPS share, which is no whole GPU
 */
public record Allocation(
    int nodes,
    int cpus,
    OptionalDouble memory,
    int gpus,
    Map<String, Integer> gpuTypes,
    boolean sharesGpu) {
  private static final String TYPED_GPU = "gres/gpu:";

  /** Reads sacct's AllocTRES, such as {@code cpu=4,mem=8G,node=1,gres/gpu:a100=2}. */
  public static Allocation parse(String tres, int nodes) {
    return parse(tres, nodes, name -> name);
  }

  /**
   * Reads a TRES list.
   *
   * @param nodes the node count to take if the list has none
   * @param names turns the list's keys into TRES names
   */
  public static Allocation parse(String tres, int nodes, UnaryOperator<String> names) {
    int nodeCount = nodes;
    int cpus = 0;
    int gpus = 0;
    boolean shares = false;
    OptionalDouble memory = OptionalDouble.empty();
    Map<String, Integer> types = new TreeMap<>();
    for (String entry : tres.split(",", -1)) {
      int equals = entry.lastIndexOf('=');
      if (equals < 0) {
        continue;
      }
      String name = names.apply(entry.substring(0, equals).strip());
      String amount = entry.substring(equals + 1);
      switch (name) {
        case "cpu" -> cpus = count(amount);
        case "node" -> nodeCount = count(amount) > 0 ? count(amount) : nodes;
        case "mem" -> memory = SlurmAmount.bytes(amount, SlurmAmount.MEBIBYTE);
        case "gres/gpu" -> gpus = count(amount);
        default -> {
          if (name.startsWith(TYPED_GPU) && count(amount) > 0) {
            types.put(name.substring(TYPED_GPU.length()), count(amount));
          }
          shares |= isShare(name) && count(amount) > 0;
        }
      }
    }
    // The untyped count already includes the typed ones.
    long typed = types.isEmpty() ? 0 : types.values().stream().mapToLong(Integer::longValue).sum();
    return new Allocation(
        Math.max(1, nodeCount),
        cpus,
        memory,
        Math.clamp(typed, gpus, Integer.MAX_VALUE),
        types,
        shares);
  }

  /** The GPUs for which Slurm records no type. */
  public int untypedGpus() {
    return gpus - gpuTypes.values().stream().mapToInt(Integer::intValue).sum();
  }

  public boolean usesGpu() {
    return gpus > 0 || sharesGpu;
  }

  /** Whether some of so many GPUs must be another job's. Shards can lie on any number. */
  public boolean holdsFewerThan(int seen) {
    return gpus > 0 && !sharesGpu && seen > gpus;
  }

  private static boolean isShare(String name) {
    int type = name.indexOf(':');
    String kind = type < 0 ? name : name.substring(0, type);
    return kind.equals("gres/shard") || kind.equals("gres/mps");
  }

  private static int count(String amount) {
    return (int) SlurmAmount.count(amount).orElse(0);
  }
}
