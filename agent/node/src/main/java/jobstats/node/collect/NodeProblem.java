package jobstats.node.collect;

/** Why the exporter serves less than it could. The name, in lower case, is the series' reason. */
public enum NodeProblem {
  COLLECTOR_FAILED(true),
  FEW_FILE_DESCRIPTORS(true),
  NO_JOB_CGROUPS(true),
  NO_SCONTROL(true),
  NO_DRIVER(true),
  NO_DEVICE_LIST(true),
  NO_GPU_ALLOCATION(true),
  GPU_OWNER_UNCLEAR(false),
  GPUS_RELEASED(false),
  PROGRAMS_WITHHELD(false);

  private final boolean collectorDown;

  NodeProblem(boolean collectorDown) {
    this.collectorDown = collectorDown;
  }

  /** Whether a collector that has this problem does not count as up. */
  boolean collectorDown() {
    return collectorDown;
  }
}
