package jobstats.node.gpu.nvidia;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import jobstats.node.collect.Exposition;
import jobstats.node.collect.NodeProblem;
import jobstats.node.gpu.DeviceNames;
import jobstats.node.gpu.Gpu;
import jobstats.node.gpu.GpuDriver;
import jobstats.node.slurm.SlurmNode;

/**
 * Holds NVML open, except while the node is drained or a file asks for it to be let go: an open
 * NVML keeps an administrator from turning MIG on, or from resetting a card.
 */
public final class NvidiaDriver implements GpuDriver {
  /** Cards are cut into slices, and drivers are loaded, while the node runs. */
  private static final long LIST_MILLIS = 15_000;

  private final SlurmNode node;
  private final Path releaseFile;
  private final BooleanSupplier hasOtherGpus;
  private Optional<Nvml> library = Optional.empty();
  private Optional<NvidiaGpus> open = Optional.empty();
  private List<Gpu> gpus = List.of();
  private Optional<String> releasedFor = Optional.empty();
  private boolean everOpen;
  private long listedAt;

  /** {@code hasOtherGpus} tells whether another driver can account for Slurm's GPUs. */
  public NvidiaDriver(SlurmNode node, Path releaseFile, BooleanSupplier hasOtherGpus) {
    this.node = node;
    this.releaseFile = releaseFile;
    this.hasOtherGpus = hasOtherGpus;
  }

  @Override
  public List<Gpu> gpus(long nowMillis) {
    releasedFor =
        Files.exists(releaseFile)
            ? Optional.of("until " + releaseFile + " is removed")
            : Optional.of("while the node is drained")
                .filter(_ -> everOpen && node.isDrained(nowMillis));
    if (releasedFor.isPresent()) {
      open.ifPresent(NvidiaGpus::shutDown);
      open = Optional.empty();
      gpus = List.of();
      listedAt = 0;
    } else if (Math.abs(nowMillis - listedAt) > LIST_MILLIS) {
      library = library.or(() -> SharedLibrary.open("libnvidia-ml.so.1").map(Nvml::new));
      open = open.or(() -> library.filter(nvml -> nvml.call("Init_v2")).map(NvidiaGpus::new));
      everOpen |= open.isPresent();
      gpus = open.map(NvidiaGpus::list).orElse(List.of());
      listedAt = nowMillis;
    }
    open.ifPresent(NvidiaGpus::sampleHealth);
    return gpus;
  }

  @Override
  public void writeProblems(Exposition out) {
    if (releasedFor.isPresent()) {
      out.add(NodeProblem.GPUS_RELEASED, "NVML is let go " + releasedFor.get() + ".");
    } else if (gpus.isEmpty() && node.hasGpus() && !hasOtherGpus.getAsBoolean()) {
      out.add(
          NodeProblem.NO_DRIVER,
          "Slurm has GPUs here, but "
              + (library.isEmpty()
                  ? "libnvidia-ml.so.1 cannot be loaded and amdgpu has no card. Install the driver,"
                      + " or put its directory in LD_LIBRARY_PATH."
                  : "NVML finds none. See whether nvidia-smi works."));
    }
  }

  @Override
  public String devicePrefix() {
    return DeviceNames.NVIDIA;
  }
}
