package jobstats.insight.diagnosis;

import java.util.Locale;
import java.util.stream.Stream;

/** A cause of waste that a rule can name. Of several, the earliest here is the main one. */
public enum Waste {
  NONE("", ""),
  STANDSTILL(
      "stood still", "End jobs that hang or have been left, and give them shorter time limits."),
  UNUSED_GPUS("left GPUs unused", "Ask only for the GPUs that the program uses."),
  LOW_GPU("kept GPUs mostly waiting", "Feed the GPUs faster, or ask for a smaller GPU or a slice."),
  UNUSED_NODES("left nodes unused", "Ask for fewer nodes, or start the program with srun."),
  LOW_CPU("kept cores waiting", "Ask for fewer cores, or have the program use them all.");

  public final String words;
  public final String remedy;

  Waste(String words, String remedy) {
    this.words = words;
    this.remedy = remedy;
  }

  boolean isOfCores() {
    return this == UNUSED_NODES || this == LOW_CPU;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The usage index stores the key. One that this release does not know is {@link #NONE}. */
  public static Waste named(String key) {
    return Stream.of(values()).filter(waste -> waste.key().equals(key)).findAny().orElse(NONE);
  }
}
