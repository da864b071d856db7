package jobstats.insight.advice;

import java.util.Locale;

/** What advice can be asked about. */
public enum Aspect {
  NODES,
  GPUS,
  CORES,
  MORE_CORES,
  GPU_TYPE,
  MEMORY,
  TIME;

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean isOfLayout() {
    return this != MEMORY && this != TIME;
  }
}
