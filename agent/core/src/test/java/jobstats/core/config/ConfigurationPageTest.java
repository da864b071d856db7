package jobstats.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import jobstats.core.series.Exporter;
import jobstats.core.series.Metric;
import jobstats.core.series.Ownership;
import jobstats.core.series.Quantity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationPageTest {
  @Test
  void itsExampleDescribesAnExporter() throws IOException {
    String page =
        Files.readString(Path.of(System.getProperty("project.root"), "docs/configuration.md"));
    String example =
        Pattern.compile("```yaml\n([^`]*custom_exporters:[^`]*)```")
            .matcher(page)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);

    Exporter ours =
        Config.of(Optional.empty(), YamlFile.parse(example, "the page"))
            .prometheus()
            .exporters()
            .getLast();

    assertThat(ours.ownership()).isEqualTo(new Ownership.Label("slurm_job"));
    assertThat(ours.metrics().get(Quantity.GPU_LOAD))
        .containsExactly(new Metric("gpu_busy_ratio", 100, Metric.Role.PLAIN));
    assertThat(ours.metricNames(Set.of(Quantity.GPU_POWER)))
        .containsExactly("DCGM_FI_DEV_POWER_USAGE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"docs/configuration.md", "docs/backfill.md"})
  void everyExampleIsAValidConfiguration(String name) throws IOException {
    String page = Files.readString(Path.of(System.getProperty("project.root"), name));

    assertThat(Pattern.compile("```yaml\n([^`]*)```").matcher(page).results())
        .isNotEmpty()
        .allSatisfy(
            example ->
                BackfillConfig.of(
                    Config.of(Optional.empty(), YamlFile.parse(example.group(1), name))));
  }
}
