package jobstats.core.summary;

/**
 * A figure that tells why a job was slow. All but the count of kills are in percent of its run
 * time.
 */
public enum Symptom {
  SM("sm", "SM activity", "the share of its GPUs' multiprocessors that had work"),
  TENSOR("tensor", "Tensor activity", "the share of the time in which the tensor cores worked"),
  THROTTLED("throttled", "GPU throttling", "the time in which power or heat slowed its GPUs"),
  OOM_KILLS("oom_kills", "OOM kills", "processes that were killed for lack of memory"),
  CPU_WAIT("cpu_wait", "CPU pressure", "the time in which a task waited for a core"),
  MEMORY_WAIT("memory_wait", "Memory pressure", "the time in which a task waited for memory"),
  IO_WAIT("io_wait", "I/O pressure", "the time in which a task waited for a local disk");

  private final String key;
  private final String title;
  private final String meaning;

  Symptom(String key, String title, String meaning) {
    this.key = key;
    this.title = title;
    this.meaning = meaning;
  }

  public String key() {
    return key;
  }

  public String title() {
    return title;
  }

  public String meaning() {
    return meaning;
  }

  public String spell(double value) {
    return Math.round(value) + (this == OOM_KILLS ? "" : "%");
  }

  /** SM and tensor activity are stored even at 0; the other symptoms only from 1. */
  boolean isWorthKeeping(double value) {
    return this == SM || this == TENSOR || value >= 1;
  }
}
