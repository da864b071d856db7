package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.Test;

class FootprintIT {
  private static Json json(Run run) {
    return JsonReader.read(run.checked(), "the output");
  }

  private static double number(Json json) {
    return json.number().orElseThrow();
  }

  @Test
  void aModelGivesThirteenAttributesAndItsTotals() throws IOException {
    Site site = SharedLab.siteForPastJobs();
    Files.writeString(site.tree().resolve("starts.csv"), "Starts;\r\n2;\r\n0;\r\n1;\r\n4;\r\n");
    String model =
        Files.writeString(
                site.tree().resolve("model.yaml"),
                """
                start: 2025-01-01T00:00Z
                server: {type: autoscaling, gpu: a100l}
                job: {request_duration: 2.5h, compute_needed: 2}
                usage_patterns:
                  - {name: "=night", carbon_intensity: 85, hourly_starts: starts.csv, steps: [{name: train, duration: 20m}]}
                """)
            .toString();
    Json result = json(site.jobstats("footprint", model, "-j"));
    assertThat(result.members().keySet())
        .filteredOn(key -> key.matches(".*(usage_pattern|repartition).*"))
        .hasSize(13);
    assertThat(JsonWriter.compact(result.at("hourly_data_transferred_per_usage_pattern")))
        .isEqualTo("{\"=night\":[120,120,120,300,270,120]}");
    assertThat(JsonWriter.compact(result.at("usage_impact_repartition")))
        .isEqualTo("{\"train\":[1,null,1,1]}");
    assertThat(number(result.at("usage_kg"))).isEqualTo(6.84);
    assertThat(site.jobstats("footprint", model).checked())
        .containsPattern("Fabrication \\(kg CO2e\\) +0.5894 +7.9%")
        .contains("|▄▄▄██▄|");
    assertThat(site.jobstats("footprint", model, "--format", "csv").checked())
        .hasLineCount(7)
        .contains("2025-01-01T03:00:00Z,5,300,200,");
    assertThat(
            site.jobstats("footprint", model, "--explain", "hourly_data_stored_per_usage_pattern")
                .checked())
        .contains("data_stored: 100 kB", "=night: 80, 80, 80, 200");
  }

  @Test
  void realJobsAndIdleCapacityShareTheClustersImpact() {
    Site site = SharedLab.siteForPastJobs().set("carbon.intensity", 200);
    SyntheticJob job = SharedLab.pastJobs(1, 1, 2).getFirst();
    SharedLab.set(job.id(), "`partition`", "footprint");
    String[] span = {
      "footprint",
      "--by=partition",
      "-S",
      Instant.ofEpochSecond(job.job().start() - 600).toString(),
      "-E",
      Instant.ofEpochSecond(job.job().end()).toString()
    };
    String saved = site.tree().resolve("saved.yaml").toString();
    Json result =
        json(
            site.jobstats(
                Stream.concat(Stream.of(span), Stream.of("-j", "--save-model", saved))
                    .toArray(String[]::new)));

    Json group = result.at("groups").at("footprint");
    double gpuHours = 2.0 * (double) job.job().span() / 3600;
    assertThat(number(result.at("gpus"))).isEqualTo(8);
    assertThat(number(group.at("starts"))).isOne();
    assertThat(number(group.at("gpu_hours"))).isCloseTo(gpuHours, within(1e-9));
    assertThat(number(group.at("fabrication_kg")))
        .isCloseTo(gpuHours * 3100 / 4 / (6 * 8766), within(1e-9));
    assertThat(number(group.at("usage_kg")))
        .isPositive()
        .isCloseTo(number(group.at("energy_kwh")) * 0.2, within(1e-9));
    double groups =
        result.at("groups").members().values().stream()
            .mapToDouble(each -> number(each.at("usage_kg")))
            .sum();
    assertThat(groups + number(result.at("idle").at("usage_kg")))
        .isCloseTo(number(result.at("usage_kg")), within(1e-6));
    assertThat(site.jobstats(span).checked()).contains("By partition", "(idle)", "GPUs in use");
    assertThat(
            json(site.jobstats("footprint", saved, "-j"))
                .at("hourly_occurrences_per_usage_pattern")
                .members())
        .containsKey("footprint");
  }
}
