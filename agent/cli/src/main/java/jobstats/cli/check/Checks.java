package jobstats.cli.check;

import java.util.List;
import java.util.stream.Stream;

/** Every check, in the order in which faults are best mended. */
final class Checks {
  private Checks() {}

  static List<Check> all() {
    List<Check> ofTheSite =
        List.of(
            new ConfigCheck(),
            new SlurmCheck(),
            new StoreCheck(),
            new GpuAccountingCheck(),
            new EpilogCheck(),
            new SpoolCheck(),
            new DatabaseCheck(),
            new ExternalDatabaseCheck(),
            new SecretsCheck(),
            new PrometheusCheck(),
            new ExportersCheck(),
            new NodeNamesCheck(),
            new ScrapeIntervalCheck(),
            new JobCheck());
    return Stream.concat(ofTheSite.stream(), SectionCheck.all().stream()).toList();
  }
}
