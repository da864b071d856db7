package jobstats.cli.check;

import java.util.List;
import java.util.function.BiConsumer;
import jobstats.cli.command.Site;
import jobstats.cli.energy.BannerConfig;
import jobstats.cli.mail.MailConfig;
import jobstats.core.config.BackfillConfig;
import jobstats.core.config.Config;
import jobstats.core.config.ServerConfig;
import jobstats.insight.carbon.Carbon;
import jobstats.insight.energy.EnergyConfig;
import jobstats.insight.footprint.ServerSettings;
import jobstats.insight.gpu.GpuCatalogue;
import jobstats.insight.notes.Rules;

/**
 * A section that only some commands read, so that its faults would otherwise be found by a user.
 */
record SectionCheck(String subject, BiConsumer<Config, Site> reader) implements Check {
  static List<Check> all() {
    return List.of(
        new SectionCheck("notes", (config, _) -> Rules.of(config)),
        new SectionCheck("mail", (config, _) -> MailConfig.of(config)),
        new SectionCheck("gpus", (config, _) -> GpuCatalogue.of(config)),
        new SectionCheck("energy", (config, _) -> EnergyConfig.of(config)),
        new SectionCheck("carbon", (config, site) -> Carbon.of(config, site.log(), site.clock())),
        new SectionCheck("banner", (config, _) -> BannerConfig.of(config)),
        new SectionCheck("footprint", (config, _) -> ServerSettings.of(config)),
        new SectionCheck("backfill", (config, _) -> BackfillConfig.of(config)),
        new SectionCheck("server", (config, _) -> ServerConfig.of(config)));
  }

  @Override
  public List<CheckResult> run(Inspection inspection) {
    if (!inspection.config().root().get(subject).isWritten()) {
      return List.of();
    }
    reader.accept(inspection.config(), inspection.site());
    return List.of(CheckResult.pass("the section is valid"));
  }
}
