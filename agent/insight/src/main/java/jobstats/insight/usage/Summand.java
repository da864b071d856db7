package jobstats.insight.usage;

import java.util.List;
import java.util.Locale;

/** The figures that add up over jobs and over time. Each name is a column of the index. */
public enum Summand {
  /** A job counts in the period in which it starts. */
  JOBS,
  CORE_HOURS,
  SEEN_CORE_HOURS,
  USED_CORE_HOURS,
  WASTED_CORE_HOURS,
  GPU_HOURS,
  SEEN_GPU_HOURS,
  USED_GPU_HOURS,
  WASTED_GPU_HOURS,
  CARD_HOURS,
  ENERGY_KWH,
  /** Of jobs whose energy is not all measured. */
  ESTIMATED_KWH,
  /** Of jobs whose energy is unknown, or lacks a part. */
  UNMETERED_CORE_HOURS,
  EMISSIONS_G,
  /** Of jobs whose carbon is known. */
  EMISSIONS_KWH;

  public static final List<Summand> ALL = List.of(values());

  /** Its place in {@link #ALL}. Nothing stored depends on it. */
  @SuppressWarnings("EnumOrdinal")
  public int index() {
    return ordinal();
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
