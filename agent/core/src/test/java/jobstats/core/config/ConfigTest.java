package jobstats.core.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.fault.Failure;
import org.junit.jupiter.api.Test;

class ConfigTest {
  private static final Path EXAMPLE =
      Path.of(System.getProperty("project.root"), "config.example.yaml");

  private static Config parse(String text) {
    return Config.of(Optional.empty(), YamlFile.parse(text, "/etc/jobstats/config.yaml"));
  }

  private static List<Object> sections(Config config) {
    return List.of(config.slurm(), config.prometheus(), config.epilog(), config.store());
  }

  @Test
  void theExampleShowsTheDefaults() {
    assertThat(sections(Config.load(Optional.of(EXAMPLE))))
        .isEqualTo(sections(parse("database:\nprometheus: {timeout: 30s}")));
  }

  @Test
  void theExamplesCommentedSettingsAreValid() throws IOException {
    Config config = parse(Files.readString(EXAMPLE).replaceAll("(?m)^( *)#(?= *[a-z_]+:)", "$1"));
    assertThat(config.slurm().binDir()).isPresent();
    assertThat(config.store().external())
        .isEqualTo(
            parse("external_database: {read_option_file: external-db-read.cnf}")
                .store()
                .external());
  }

  @Test
  void theStoreFollowsTheDatabaseSection() {
    assertThat(parse("").store().throughSql()).isFalse();
    assertThat(parse("database:").store().throughSql()).isTrue();
    assertThat(parse("database:\nstore: sacctmgr").store().throughSql()).isFalse();
  }

  @Test
  void caseAndHyphensOfKeysDoNotMatter() {
    assertThat(parse("Epilog: {Spool-Dir: spool, START_WORKER: No}").epilog())
        .isEqualTo(parse("epilog: {spool_dir: /etc/jobstats/spool, start_worker: false}").epilog());
  }

  @Test
  void theClusterLabelIsDroppedOnlyOnPurpose() {
    assertThat(parse("prometheus: {cluster_label: \"\"}").prometheus().clusterLabel()).isEmpty();
    assertThatThrownBy(() -> parse("prometheus:\n  cluster_label:\n"))
        .hasMessageContaining("cluster_label is empty. Give");
  }

  @Test
  void anErrorGivesTheLineTheKeyAndWhatWasExpected() {
    Map.of(
            "prometheus:\n  timout: 5s",
                ":2: prometheus.timout is not a known key. Did you mean timeout?",
            "prometheus:\n  timeout: soon",
                ":2: prometheus.timeout must be a length of time, such as 30s, 2m or 1h, not"
                    + " \"soon\"",
            "prometheus:\n  max_concurrent: 0",
                ":2: prometheus.max_concurrent must be a number from 1 to 64, not \"0\"",
            "prometheus:\n  url: host:9090",
                ":2: prometheus.url must be an address such as http://host:9090, not \"host:9090\"",
            "prometheus:\n  url: http://a:b@host",
                ":2: prometheus.url must not hold a password, as every user can read this file",
            "prometheus:\n  exporters: [cgroup, nvidea]",
                ":2: prometheus.exporters[2] cannot be \"nvidea\". Did you mean nvidia?",
            "epilog: /tmp", ":1: epilog must be a section of indented \"key: value\" lines",
            "store: sql", ":1: store is sql, which needs a database section with an option_file",
            "database: {name: a;b}", ":1: database.name must be a database name, not \"a;b\"")
        .forEach(
            (text, message) ->
                assertThatThrownBy(() -> parse(text))
                    .isInstanceOf(Failure.class)
                    .hasMessage("/etc/jobstats/config.yaml" + message));
  }

  @Test
  void anErrorNeverShowsThePasswordInAnAddress() {
    for (String url :
        List.of("http://a:s3cret@my_host:9090", "http://a:s3cret@x@host", "a:s3cret@host")) {
      assertThatThrownBy(() -> parse("prometheus: {url: '" + url + "'}"))
          .hasMessageContaining("must not hold a password")
          .hasMessageNotContaining("s3cret");
    }
  }

  @Test
  void aKeyWithNothingAfterItHasItsDefault() {
    assertThat(
            sections(
                parse(
"""
slurm:
  conf:
  timeout:
prometheus:
  url:
  exporters:
epilog:
  log_file:
  start_worker:
store:
""")))
        .isEqualTo(sections(parse("prometheus: {timeout: 30s}")));
  }
}
