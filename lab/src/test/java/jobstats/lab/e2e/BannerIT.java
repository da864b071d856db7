package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.lab.cluster.Executable;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MonitoredLab;
import jobstats.lab.cluster.Site;
import jobstats.lab.cluster.TaskEpilog;
import jobstats.lab.metrics.Fault;
import jobstats.lab.metrics.FaultyServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Energy and the banner on real jobs. It has its own cluster, as it changes slurm.conf. */
@OwnCluster
class BannerIT {
  private static final MonitoredLab CLUSTER = MonitoredLab.start();
  private static final Lab LAB = CLUSTER.lab();
  private static final Site SITE =
      CLUSTER.install("banner").set("energy.pue", 1.5).set("carbon.intensity", 200).asEpilog();

  @BeforeAll
  static void turnOn() {
    TaskEpilog.install(LAB, SITE);
  }

  @AfterAll
  static void stop() {
    CLUSTER.prometheus().close();
    LAB.close();
  }

  @Test
  void aBatchJobEndsWithOneBannerAndKeepsItsEnergy() throws IOException {
    Path out = LAB.directory().resolve("on.out");
    Path quiet = LAB.directory().resolve("off.out");
    long on =
        LAB.submit(
            "srun true; sleep 8; echo done; exit 3",
            "--output=" + out,
            "--gres=gpu:1",
            "--mem=100M");
    long off =
        LAB.submit(
            "sleep 4; echo done",
            "--output=" + quiet,
            "--mem=100M",
            "--export=ALL,ENERGYSKOPIUM_OFF=1");
    LAB.awaitEnd(off);
    Json stored =
        Js1.in(LAB.awaitComments(on).getLast().comment()).orElseThrow().document().at("energy");

    assertThat(Files.readString(out))
        .matches(
            "done\n\n==== Job "
                + on
                + " .*\n"
                + "Energy: .*Wh \\(measured, with PUE 1.5\\)\n"
                + "Carbon: .* at 200 g/kWh\n"
                + "Efficiency: CPU .*, GPU \\d+%\n"
                + "More: .*\n");
    assertThat(quiet).hasContent("done");
    assertThat(
            LAB.run("sacct", "-nXP", "-j", Long.toString(on), "-o", "exitcode").checked().strip())
        .isEqualTo("3:0");
    assertThat(stored.members()).containsOnlyKeys("cpu", "dram", "gpu", "pue", "gpu_w");

    Site alone =
        LAB.install("alone")
            .configure(CLUSTER.prometheus().url().resolve("/gone"), MonitoredLab.SAMPLING_PERIOD)
            .set("carbon.intensity", 200);
    Json shown = Comments.json(alone.jobstats("energy", Long.toString(on), "-j").checked());
    double kwh =
        1.5
            * Stream.of("cpu", "dram", "gpu")
                .mapToDouble(part -> stored.at(part).number().orElseThrow())
                .sum()
            / 3.6e6;
    assertThat(shown.at("energy_kwh").number().orElseThrow()).isCloseTo(kwh, within(1e-8));
    assertThat(shown.at("emissions_g").number().orElseThrow()).isCloseTo(200 * kwh, within(1e-5));
    assertThat(shown.at("embodied_g").number().orElseThrow()).isPositive();
    assertThat(shown.at("gpu_mean_power_w")).isEqualTo(stored.at("gpu_w"));
  }

  @Test
  void aHangingPrometheusLeavesTheEstimate() throws IOException {
    Path out = LAB.directory().resolve("hang.out");
    try (FaultyServer server = FaultyServer.failing(Fault.HANG)) {
      Site site =
          LAB.install("hang")
              .configure(server.url(), MonitoredLab.SAMPLING_PERIOD)
              .set("energy.cpu_profiles", "[AMD EPYC 9654]");
      long id =
          LAB.submit(
              "sleep 5",
              "--output=" + out,
              "--mem=100M",
              "--export=ALL,JOBSTATS_CONFIG=" + site.configFile());
      LAB.awaitEnd(id);
    }
    assertThat(Files.readString(out))
        .contains("Wh (estimated)")
        .containsPattern("Carbon: +unknown");
  }

  @ParameterizedTest
  @CsvSource({"true, ''", "false, sinfo .*--nodes=n1 .*"})
  void theControllerIsAskedOnlyForAnEstimateAndOnlyOfTheJobsNode(boolean measured, String asked)
      throws IOException {
    Site site = CLUSTER.install("asking-" + measured).set("energy.cpu_profiles", "[AMD EPYC 9654]");
    Path calls = Files.createFile(site.tree().resolve("calls"));
    Path programs = Files.createDirectory(site.tree().resolve("slurm"));
    Files.createSymbolicLink(programs.resolve("sacct"), Path.of("/usr/bin/sacct"));
    for (String name : List.of("scontrol", "sinfo")) {
      Executable.write(
          programs.resolve(name),
          "#!/bin/sh\necho %1$s \"$@\" >>%2$s\nexec /usr/bin/%1$s \"$@\"\n".formatted(name, calls));
    }
    site.set("slurm.bin_dir", programs);
    if (!measured) {
      site.set("prometheus.cluster_names", "{lab: elsewhere}");
    }
    Path out = site.tree().resolve("out");

    LAB.awaitEnd(
        LAB.submit(
            "sleep 10",
            "--output=" + out,
            "--mem=100M",
            "-w",
            "n1",
            "--export=ALL,JOBSTATS_CONFIG=" + site.configFile()));

    assertThat(Files.readString(out)).contains(measured ? "Wh (measured)" : "Wh (estimated)");
    assertThat(Files.readString(calls).strip()).matches(asked);
  }

  @Test
  void aBrokenConfigurationDoesNotFailTheJob() throws IOException {
    Path out = LAB.directory().resolve("broken.out");
    Site site = LAB.install("broken").set("energy.pue", "much");
    long id =
        LAB.submit(
            "true",
            "--output=" + out,
            "--mem=100M",
            "--export=ALL,JOBSTATS_CONFIG=" + site.configFile());
    LAB.awaitEnd(id);
    assertThat(LAB.run("sacct", "-nXP", "-j", Long.toString(id), "-o", "state").checked().strip())
        .isEqualTo("COMPLETED");
    assertThat(Files.readString(out)).contains("energy.pue");
  }
}
