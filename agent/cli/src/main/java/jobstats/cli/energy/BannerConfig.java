package jobstats.cli.energy;

import jobstats.core.config.Config;

/**
 * The {@code banner} section. Slurm's TaskEpilog turns the banner on; this can turn it off again.
 */
public record BannerConfig(boolean enabled) {
  public static BannerConfig of(Config config) {
    return new BannerConfig(
        config.root().get("banner").withKeys("enabled").get("enabled").flag(true));
  }
}
