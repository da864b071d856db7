package jobstats.node.gpu;

import java.util.List;
import jobstats.node.collect.Exposition;

/** The GPUs of one make. */
public interface GpuDriver {
  /** The GPUs now. It is called about once a second. */
  List<Gpu> gpus(long nowMillis);

  /** Adds the reason, if GPUs are missing from {@link #gpus}. */
  void writeProblems(Exposition out);

  /** How the names of its devices begin, as {@link DeviceNames} spells them. */
  String devicePrefix();
}
