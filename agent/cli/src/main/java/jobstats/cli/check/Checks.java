package jobstats.cli.check;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jobstats.cli.command.Site;
import jobstats.cli.energy.BannerConfig;
import jobstats.core.config.BackfillConfig;
import jobstats.core.config.ServerConfig;
import jobstats.energy.carbon.Carbon;
import jobstats.energy.footprint.ServerSettings;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.job.EnergyConfig;
import jobstats.insight.diagnosis.Rules;
import jobstats.insight.digest.DigestConfig;
import jobstats.insight.mail.MailConfig;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.workload.Workloads;

/** Every check under its subject, in the order in which faults are best mended. */
final class Checks {
  private Checks() {}

  /** For a part that a site without Prometheus does not need. */
  private static Check ofSummaries(Check check) {
    return inspection ->
        inspection.config().prometheus().isOff() || inspection.isTrial()
            ? List.of()
            : check.run(inspection);
  }

  /** For a part without which a trial still works. */
  private static Check mildInTrial(Check check) {
    return inspection ->
        check.run(inspection).stream()
            .map(
                one ->
                    one.level() == CheckResult.Level.FAULT && inspection.isTrial()
                        ? CheckResult.warning(one.text())
                        : one)
            .toList();
  }

  static List<Map.Entry<String, Check>> all() {
    return List.of(
        Map.entry("config", new ConfigCheck()),
        Map.entry("slurm", new SlurmCheck()),
        Map.entry("store", ofSummaries(new StoreCheck())),
        Map.entry("gpus", mildInTrial(new GpuAccountingCheck())),
        Map.entry("runaways", new RunawayCheck()),
        Map.entry("epilog", ofSummaries(new EpilogCheck())),
        Map.entry("spool", ofSummaries(new SpoolCheck())),
        Map.entry("database", ofSummaries(new DatabaseCheck())),
        Map.entry("external db", new ExternalDatabaseCheck()),
        Map.entry("secrets", new SecretsCheck()),
        Map.entry("prometheus", ofSummaries(new PrometheusCheck())),
        Map.entry("privacy", ofSummaries(new PrivacyCheck())),
        Map.entry("targets", ofSummaries(new RefusedScrapesCheck())),
        Map.entry("nodes", ofSummaries(new NodeExportersCheck())),
        Map.entry("nodes", ofSummaries(new NodeProblemsCheck())),
        Map.entry("exporters", ofSummaries(new ExportersCheck())),
        Map.entry("gpu metrics", ofSummaries(new GpuMetricsCheck())),
        Map.entry("node names", ofSummaries(new NodeNamesCheck())),
        Map.entry("sampling", ofSummaries(new ScrapeIntervalCheck())),
        Map.entry("cores", ofSummaries(new CoresCheck())),
        Map.entry("job", ofSummaries(new JobCheck())),
        Map.entry("guard", new GuardCheck()),
        Map.entry("rates", new RatesCheck()),
        Map.entry("trial", new TrialCheck()),
        section("notes", site -> Rules.of(site.config())),
        section("workloads", site -> Workloads.of(site.config())),
        section("mail", site -> MailConfig.of(site.config())),
        section("usage", site -> UsageConfig.of(site.config())),
        section("digest", site -> DigestConfig.of(site.config())),
        section("gpus", site -> GpuCatalogue.of(site.config())),
        section("energy", site -> EnergyConfig.of(site.config())),
        section("carbon", site -> Carbon.of(site.config(), site.log(), site.clock())),
        section("banner", site -> BannerConfig.of(site.config())),
        section("footprint", site -> ServerSettings.of(site.config())),
        section("backfill", site -> BackfillConfig.of(site.config())),
        section(
            "server",
            site -> {
              AccountManagers.of(site.config());
              ServerConfig.of(site.config());
            }));
  }

  /** A section that only some commands read, whose faults would otherwise be found by a user. */
  private static Map.Entry<String, Check> section(String name, Consumer<Site> reader) {
    return Map.entry(
        name,
        inspection -> {
          if (!inspection.config().root().get(name).isWritten()) {
            return List.of();
          }
          reader.accept(inspection.site());
          return List.of(CheckResult.pass("the section is valid"));
        });
  }
}
