package jobstats.insight.energy;

import jobstats.core.config.Config;
import jobstats.core.config.Setting;
import jobstats.insight.cpu.CpuProfiles;

/**
 * The {@code energy} section; its defaults if there is none.
 *
 * @param systemLoad whether CPU time outside jobs takes its share of a socket's energy
 */
public record EnergyConfig(double pue, boolean systemLoad, CpuProfiles cpuProfiles) {
  static final double MOST_PUE = 10;

  /** Whether the site has the section, even an empty one. */
  public static boolean isOn(Config config) {
    return config.root().get("energy").isWritten();
  }

  public static EnergyConfig of(Config config) {
    Setting section = config.root().get("energy").withKeys("pue", "system_load", "cpu_profiles");
    return new EnergyConfig(
        section.get("pue").number(1, 1, MOST_PUE),
        section.get("system_load").flag(false),
        CpuProfiles.of(config));
  }
}
