package jobstats.insight.diagnosis;

/** What advice can be asked about. */
public enum Aspect {
  NODES,
  GPUS,
  CORES,
  MORE_CORES,
  GPU_TYPE,
  MEMORY,
  TIME;

  public boolean isOfLayout() {
    return this != MEMORY && this != TIME;
  }
}
