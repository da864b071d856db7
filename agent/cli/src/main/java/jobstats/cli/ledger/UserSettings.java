package jobstats.cli.ledger;

import java.nio.file.Files;
import java.nio.file.Path;
import jobstats.cli.command.Site;
import jobstats.core.config.Home;
import jobstats.core.config.Setting;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.energy.carbon.Carbon;
import jobstats.energy.cpu.CpuProfiles;
import jobstats.energy.ledger.CpuChoice;
import jobstats.energy.ledger.Ledger;
import org.jspecify.annotations.Nullable;

/** A user's ledger, and ~/.guilt/config.yaml, whose sections override the site's. */
final class UserSettings {
  private final Site site;
  private final Path directory = Home.directory().resolve(".guilt");
  private @Nullable Ledger ledger;

  UserSettings(Site site) {
    this.site = site;
  }

  Ledger ledger() {
    if (ledger == null) {
      ledger = new Ledger(directory);
      ledger.requireMigrated(site.log());
    }
    return ledger;
  }

  Carbon carbon() {
    String fix =
        "Write `carbon: {intensity: 200}` or `carbon: {uk: {postcode: RG41}}`, with your own"
            + " values, in "
            + directory.resolve("config.yaml")
            + ".";
    return Carbon.of(section("carbon"), site.log(), site.clock())
        .orElseThrow(() -> new Failure("no source of carbon intensity is set.\n" + fix));
  }

  CpuChoice cpus() {
    return new CpuChoice(
        ledger().cpuProfiles(), CpuProfiles.of(section("energy").get("cpu_profiles")));
  }

  private Setting section(String name) {
    Path file = directory.resolve("config.yaml");
    if (Files.exists(file)) {
      Setting own = YamlFile.read(file).withKeys("carbon", "energy");
      own.get("energy").withKeys("cpu_profiles");
      if (own.get(name).isSet()) {
        return own.get(name);
      }
    }
    return site.config().root().get(name);
  }
}
