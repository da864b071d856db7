package jobstats.energy.job;

import jobstats.core.config.Config;
import jobstats.core.config.Setting;
import jobstats.core.job.Job;
import jobstats.energy.cpu.CpuProfiles;

/**
 * The {@code energy} section; its defaults if there is none.
 *
 * @param systemLoad whether CPU time outside jobs takes its share of a socket's energy
 * @param carbonVaries whether it matters when a job drew its power
 */
public record EnergyConfig(
    double pue, boolean systemLoad, CpuProfiles cpuProfiles, boolean carbonVaries) {
  static final double MOST_PUE = 10;

  /** Whether the site has the section, even an empty one. */
  public static boolean isOn(Config config) {
    return config.root().get("energy").isWritten();
  }

  public static EnergyConfig of(Config config) {
    Setting section = config.root().get("energy").withKeys("pue", "system_load", "cpu_profiles");
    Setting carbon = config.root().get("carbon");
    return new EnergyConfig(
        section.get("pue").number(1, 1, MOST_PUE),
        section.get("system_load").flag(false),
        CpuProfiles.of(config),
        carbon.isMapping() && !carbon.get("intensity").isSet());
  }

  /** The steps of a stored power curve: one for each two hours, from 24 to 168. */
  int shapeSteps(Job job) {
    return carbonVaries ? Math.clamp(job.span() / 7200, 24, 168) : 1;
  }
}
