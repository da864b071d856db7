package jobstats.node.gpu;

import java.nio.file.Path;
import java.util.List;
import jobstats.node.collect.Exposition;

/** The cards of the amdgpu driver. Reading its files holds nothing open. */
public final class AmdDriver implements GpuDriver {
  private static final long LIST_MILLIS = 15_000;

  private final Path sys;
  private List<Gpu> gpus = List.of();
  private long listedAt;

  public AmdDriver(Path sys) {
    this.sys = sys;
  }

  @Override
  public List<Gpu> gpus(long nowMillis) {
    if (Math.abs(nowMillis - listedAt) > LIST_MILLIS) {
      gpus = AmdGpu.all(sys);
      listedAt = nowMillis;
    }
    return gpus;
  }

  @Override
  public void writeProblems(Exposition out) {}

  @Override
  public String devicePrefix() {
    return DeviceNames.DRM;
  }
}
