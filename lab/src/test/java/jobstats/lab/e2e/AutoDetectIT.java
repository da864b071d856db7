package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MadeNode;
import jobstats.lab.cluster.Run;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * GPUs that Slurm's own plugins have found, on the stand-in driver. One job takes each of Slurm's
 * devices in turn, so the expected lists are in the order of IDX. It needs root.
 */
@Tag("full")
class AutoDetectIT {
  private static final String HOST = Checkout.root() + "/scripts/lab/nvidia-host";

  /** Each line is a minor number, a count of MIG slices and more words, in PCI order. */
  private static final String WHOLE = "2 0\n3 0\n0 0\n1 0";

  private static final String SLICED = "2 2\n3 0\n0 3 split\n1 0";

  static Stream<Arguments> nodes() {
    return Stream.of(
        Arguments.of(false, "AutoDetect=nvml", WHOLE, "2 3 0 1"),
        Arguments.of(false, "NodeName=n1 AutoDetect=nvml", SLICED, "0.7 2.7 0.7 2.8 3 0.8 1"),
        Arguments.of(true, "AutoDetect=nvml", WHOLE, "2 3 0 1"),
        Arguments.of(true, "AutoDetect=nvidia", WHOLE, "0 1 2 3"),
        // With nvml, slurmctld refuses a node that has more cards than slurm.conf counts.
        Arguments.of(
            true, "AutoDetect=nvidia\nNodeName=n1 Name=gpu File=/dev/nvidia[1-3]", WHOLE, "1 2 3"),
        Arguments.of(true, "AutoDetect=nvml", SLICED, "3 1 0.7 0.7 0.8 2.7 2.8"));
  }

  @ParameterizedTest
  @MethodSource("nodes")
  void eachJobHasTheDeviceThatSlurmdGaveIt(
      boolean newer, String gresConf, String cards, String order) throws IOException {
    Path directory = Files.createTempDirectory(Path.of("/tmp"), "jobstats-gpus");
    Files.writeString(
        directory.resolve("gpus"),
        cards.replaceAll("(?m)^(\\d) (\\d)", "$1 50 100 90 $2 hopper") + "\n");
    List<String> expected = List.of(order.split(" ", -1));
    List<String> system = newer ? Lab.newerLauncher() : List.of();
    List<String> launcher =
        Stream.concat(
                Stream.of("/usr/bin/env", "HOME=" + System.getenv("HOME"), HOST), system.stream())
            .toList();
    String plugin =
        Run.of(
                Stream.concat(system.stream(), Stream.of(HOST, "--plugin")).toList(),
                System.getenv(),
                "")
            .checked()
            .strip();
    Map<String, String> options =
        Map.of(
            "NVML_STAND_IN", directory + "/gpus",
            "LD_LIBRARY_PATH", MadeNode.standIn().toString(),
            "LAB_N1_GRES", "gpu:" + expected.size(),
            "LAB_N1_GRES_CONF", gresConf + "\nNodeName=n2 AutoDetect=off",
            "LAB_SLURM_EXTRA", "PluginDir=/usr/lib/x86_64-linux-gnu/slurm-wlm:" + plugin);

    try (Lab lab = Lab.start(options, launcher);
        MadeNode node = new MadeNode(directory, lab.environment()).under(launcher)) {
      node.start("--proc-root", "/proc");
      Map<String, Set<Long>> owners = new HashMap<>();
      for (String gpu : expected) {
        long job = lab.submit("sleep 600", "-w", "n1", "--gres=gpu:1");
        lab.awaitStart(job);
        node.job(job, 1, 1);
        owners.computeIfAbsent(gpu, _ -> new HashSet<>()).add(job);
      }

      SharedLab.soon()
          .ignoreExceptions()
          .untilAsserted(() -> assertThat(node.owners()).isEqualTo(owners));
      assertThat(node.scrape(0)).doesNotContain("jobstats_node_problem");
    } finally {
      Run.of(List.of("rm", "-r", directory.toString()), Map.of(), "");
    }
  }
}
