package jobstats.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.Setting;
import jobstats.core.config.YamlFile;
import org.junit.jupiter.api.Test;

class ScrapeJobsTest {
  private static final PrometheusConfig CONFIG =
      Config.of(Optional.empty(), YamlFile.parse("", "test")).prometheus();
  private static final ScrapeJobs JOBS = new ScrapeJobs("lab", CONFIG, Optional.empty());

  /** As the release before discovery wrote it. */
  private static final String FIXED =
      "{job_name: jobstats-lab, scrape_interval: 20s, static_configs: [{targets: [%s], labels: {cluster: 'lab'}}]}"
          .formatted(
              IntStream.range(0, 5000)
                  .mapToObj(i -> "'n%1$d:9306', 'n%1$d:9445'".formatted(i))
                  .collect(Collectors.joining(", ")));

  @Test
  void aFixedListIsMovedOverOnceAndAllElseStays() {
    String other = "  - " + FIXED.replace("lab", "lab2") + "\n  # - " + FIXED + "\n";

    String moved =
        JOBS.withDiscovery("scrape_configs:\n" + other + "  - " + FIXED + "  # ours\n")
            .orElseThrow();

    assertThat(moved)
        .isEqualTo(
            "scrape_configs:\n"
                + other
                + "  - {job_name: jobstats-lab, scrape_interval: 20s, file_sd_configs: [{files:"
                + " ['/var/lib/jobstats-targets/lab.json']}]}  # ours\n");
    assertThat(JOBS.withDiscovery(moved)).isEmpty();
    assertThat(ScrapeJobs.isIn(moved, "jobstats-lab")).isTrue();
    assertThat(ScrapeJobs.isIn(other, "jobstats-lab")).isFalse();
  }

  @Test
  void aListThatTheSiteHasChangedIsLeftToIt() {
    for (String changed :
        List.of(
            FIXED.replace("'n7:9306'", "'n7:7000'"),
            FIXED.replace("'lab'}", "'lab', rack: '1'}"),
            FIXED.replace("}]}", "}], scheme: https}"))) {
      assertThat(JOBS.withDiscovery("scrape_configs:\n  - " + changed)).isEmpty();
    }
  }

  @Test
  void aPrometheusElsewhereAsksThisHost() {
    ScrapeJobs remote = new ScrapeJobs("lab", CONFIG, Optional.of("head1"));

    assertThat(remote.nodes())
        .contains("http_sd_configs: [{url: 'http://head1:8492/targets/lab.json'}]");
    assertThat(remote.timers()).contains("targets: ['head1:8492']");
  }

  @Test
  void rulesGoIntoAListThatHasOnlyComments() {
    String text =
        "rule_files:\n"
            + "  # - \"first.yml\"\n\n"
            + "# Its own.\n"
            + "scrape_configs:\n"
            + "  # Itself.\n"
            + "  - job_name: 'prometheus'\n";

    String edited =
        ScrapeSetup.withItems(
            text,
            List.of(
                Map.entry("scrape_configs", JOBS.timers()),
                Map.entry("rule_files", "\"/a/*.rules.yaml\"")));

    Setting root = YamlFile.parse(edited, "test");
    assertThat(root.get("rule_files").texts()).containsExactly("/a/*.rules.yaml");
    assertThat(root.get("scrape_configs").items())
        .map(job -> job.get("job_name").text())
        .containsExactly("jobstats_timers_lab", "prometheus");
    assertThat(edited).contains("# - \"first.yml\"", "# Its own.");
  }
}
