package jobstats.energy.gpu;

import java.util.List;
import java.util.OptionalDouble;

/**
 * A node as Slurm describes it.
 *
 * @param cpus what Slurm allocates: cores or hardware threads
 * @param memory in bytes
 * @param reservedMemory the part of it that jobs cannot have
 */
public record Node(
    String name,
    int cpus,
    int sockets,
    int coresPerSocket,
    int threadsPerCore,
    OptionalDouble memory,
    double reservedMemory,
    List<Gres> gpus) {
  /** The physical cores that {@code allocatedCpus} of Slurm's CPUs amount to. */
  public double cores(double allocatedCpus) {
    return threadsPerCore > 1 && cpus > sockets * coresPerSocket
        ? allocatedCpus / threadsPerCore
        : allocatedCpus;
  }
}
