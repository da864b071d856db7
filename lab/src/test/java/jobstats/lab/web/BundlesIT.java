package jobstats.lab.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.text.Figures;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.RemoteWrite;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bundle, its upload and the commands tell one story. */
class BundlesIT {
  @Test
  void anIdleJobAloneOnASocketGetsThePoorestLabelAndTheCommandsFigures(@TempDir Path directory)
      throws IOException {
    long id = idleJob();
    Site site =
        WebLab.site("bundles")
            .set("energy.pue", 1.2)
            .set("energy.cpu_profiles", "[{name: made, cores: 64, tdp: 280}]")
            .set("server.uploads", "{}");
    Json energy = JsonReader.read(site.jobstats("energy", "" + id, "-j").checked(), "energy");
    List<String> figures =
        List.of(
            Figures.energy(energy.at("energy_kwh").number().orElseThrow()),
            Figures.mass(energy.at("emissions_g").number().orElseThrow()));
    // 70 W and 60 W for an hour, times the PUE.
    assertThat(energy.at("energy_kwh").number().orElseThrow()).isCloseTo(0.156, within(0.002));

    try (Explorer explorer = new Explorer(WebLab.LAB, site)) {
      site.jobstats("bundle", "" + id, directory.toString()).checked();
      Path archive = directory.resolve("energyscopium_result_" + id + ".tar.gz");
      String report =
          WebLab.LAB
              .run("tar", "-xzOf", archive.toString(), id + "/energyscopium_report_" + id + ".html")
              .checked();
      assertThat(
              Pattern.compile("<b>([\\d.]+ \\w+)")
                  .matcher(report)
                  .results()
                  .limit(2)
                  .map(figure -> figure.group(1)))
          .isEqualTo(figures);
      assertThat(report).contains("aria-label=\"Label G\"");

      Visitor browser = explorer.browserOf(WebLab.OWNER);
      String view = browser.upload("job.tgz", Files.readAllBytes(archive)).header("Location");
      assertThat(browser.upload("job.tgz", Files.readAllBytes(archive)).header("Location"))
          .isEqualTo(view);
      String page = browser.get(view).text();
      assertThat(
              Pattern.compile("class=\"n\">([\\d.]+ (k?Wh|g))")
                  .matcher(page)
                  .results()
                  .limit(5)
                  .map(figure -> figure.group(1)))
          .isEqualTo(
              Pattern.compile("(?:<b>|class=\"n\">)([\\d.]+ (k?Wh|g))")
                  .matcher(report)
                  .results()
                  .limit(5)
                  .map(figure -> figure.group(1))
                  .toList());
      assertThat(page).contains(">G</span>");
      assertThat(lines(page)).containsOnlyKeys("Total", "CPU", "GPU");
      assertThat(List.of(lines(page).get("CPU").get(20), lines(page).get("GPU").get(20)))
          .containsExactly(70.0, 60.0);
    }
  }

  @Test
  void aProfileIsDrawnAsItsMeansWithItsPeaksAsABand() {
    String watts =
        IntStream.range(0, 6400)
            .mapToObj(second -> second % 8 == 0 ? "900" : "200")
            .collect(Collectors.joining(","));
    byte[] profile =
        ("{\"duration(sec)\": 6400, \"data\": {\"data\": {\"eprofile_period(ms)\": 1000,"
                + " \"etotal(W)\": ["
                + watts
                + "]}}}")
            .getBytes(UTF_8);
    Visitor browser = WebLab.EXPLORER.browserOf(WebLab.OTHER);

    Map<String, List<Double>> lines =
        lines(browser.get(browser.upload("spiky.json", profile).header("Location")).text());

    assertThat(lines.get("Total")).containsOnly(287.5);
    assertThat(lines.get("peak")).containsOnly(900.0);
  }

  private static Map<String, List<Double>> lines(String page) {
    String plot =
        Pattern.compile("data-fixed=\"([^\"]*)")
            .matcher(page)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    return JsonReader.read(plot.replace("&#34;", "\""), "the plot").at("lines").elements().stream()
        .collect(
            Collectors.toMap(
                line -> line.at("name").text().orElseThrow(),
                line ->
                    line.at("values").elements().stream()
                        .map(value -> value.number().orElse(-1))
                        .toList()));
  }

  /** An hour on 4 cores at 0.25%, with an A100 at 60 W, on a socket that idles at 70 W. */
  private static long idleJob() {
    long id = WebLab.nextId();
    long start = Instant.now().getEpochSecond() - 3700;
    String node = "i" + id;
    WebLab.addRow(
        new SyntheticJob(
            WebLab.LAB.cluster(), id, start, start + 3600, List.of(Host.named(node)), 4, 1, id));
    WebLab.set(id, Map.of("admin_comment", ""));
    long[] times = LongStream.rangeClosed(0, 120).map(i -> (start + 30 * i) * 1000).toArray();
    Map<String, String> job =
        Map.of("cluster", WebLab.LAB.cluster(), "instance", node + ":9306", "jobid", "" + id);
    Map<String, String> gpu = new HashMap<>(job);
    gpu.putAll(Map.of("minor_number", "0", "name", "NVIDIA A100-SXM4-80GB"));
    Map<String, String> socket =
        Map.of(
            "cluster",
            WebLab.LAB.cluster(),
            "instance",
            node + ":9100",
            "index",
            "0",
            "path",
            "/sys/class/powercap/intel-rapl:0");
    try (RemoteWrite out = WebLab.PROMETHEUS.writer()) {
      out.add("cgroup_cpus", job, times, values(4, 0));
      out.add("cgroup_cpu_total_seconds", job, times, values(0, 0.3));
      out.add("cgroup_memory_rss_bytes", job, times, values(1e8, 0));
      out.add("nvidia_gpu_duty_cycle", gpu, times, values(0, 0));
      out.add("nvidia_gpu_memory_used_bytes", gpu, times, values(0, 0));
      out.add("nvidia_gpu_power_usage_milliwatts", gpu, times, values(60_000, 0));
      out.add("node_rapl_package_joules_total", socket, times, values(1e6, 70 * 30));
    }
    return id;
  }

  private static double[] values(double first, double step) {
    return IntStream.rangeClosed(0, 120).mapToDouble(i -> first + step * i).toArray();
  }
}
