package jobstats.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jobstats.cli.energy.BannerConfig;
import jobstats.core.config.BackfillConfig;
import jobstats.core.config.Config;
import jobstats.core.config.ServerConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.energy.footprint.ServerSettings;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.job.EnergyConfig;
import jobstats.insight.digest.DigestConfig;
import jobstats.insight.guard.GuardConfig;
import jobstats.insight.mail.MailConfig;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.workload.Workloads;

/** Each section of the configuration is read, or is refused with the file's name. */
public final class ConfigFuzz {
  private static final List<Consumer<Config>> SECTIONS =
      List.of(
          Workloads::of,
          MailConfig::of,
          UsageConfig::of,
          DigestConfig::of,
          GuardConfig::of,
          GpuCatalogue::of,
          EnergyConfig::of,
          BannerConfig::of,
          ServerSettings::of,
          BackfillConfig::of,
          AccountManagers::of,
          ServerConfig::of);

  private ConfigFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {

    try {
      Config config =
          Config.of(
              Optional.of(Path.of("/c.yaml")), YamlFile.parse(TextFile.decode(input), "/c.yaml"));
      // That key would have the fuzzer open whatever file it dreams up.
      if (!config.root().get("gpus").get("file").isSet()) {
        SECTIONS.forEach(section -> section.accept(config));
      }
    } catch (Failure e) {
      assertThat(e.getMessage()).contains("/c.yaml");
    }
  }
}
