package jobstats.cli.targets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.json.JsonReader;
import jobstats.core.slurm.Slurm;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scripts stand in for a slurmctld that fails. RolloutIT has the real one. */
class TargetFileTest {
  private static final TargetList LIST =
      new TargetList(Map.of("cluster", "lab"), TargetList.Address.ADDR, 9306, OptionalInt.of(9445));
  private static final String FIRST =
      "NodeName=n1 Gres=(null) NodeAddr=10.0.0.1 NodeHostName=h1 State=IDLE\n";
  private static final String SECOND =
      "NodeName=g1 Gres=gpu:4 NodeAddr=fd00::2 NodeHostName=h2 State=DOWN+NOT_RESPONDING"
          + " Reason=State=IDLE\n";

  @TempDir private Path directory;

  @BeforeEach
  void answer() throws IOException {
    Files.writeString(directory.resolve("slurm.conf"), "ClusterName=lab\n");
    script("scontrol", FIRST + SECOND, 0);
    script("sinfo", "n1\ng1\n", 0);
  }

  @Test
  void oneTargetALineUnderSlurmsNameAndNoWriteWithoutAChange() throws IOException {
    assertThat(update()).isTrue();
    Object inode = Files.getAttribute(file().path(), "unix:ino");

    assertThat(file().path())
        .hasContent(
            """
            [
            {"targets":["[fd00::2]:9306"],"labels":{"instance":"g1:9306","cluster":"lab"}},
            {"targets":["[fd00::2]:9445"],"labels":{"instance":"g1:9445","cluster":"lab"}},
            {"targets":["10.0.0.1:9306"],"labels":{"instance":"n1:9306","cluster":"lab"}}
            ]
            """);
    assertThat(directory.resolve("out/lab.prom"))
        .content()
        .contains("node=\"g1\"")
        .doesNotContain("n1");
    assertThat(update()).isFalse();
    assertThat(Files.getAttribute(file().path(), "unix:ino")).isEqualTo(inode);
  }

  @Test
  void anAnswerThatIsNotWholeChangesNothing() throws IOException {
    update();
    String before = Files.readString(file().path());

    for (String answer :
        List.of(
            "",
            "No nodes in the system\n",
            FIRST,
            FIRST + "NodeName=g1 Gres=gp",
            FIRST + "NodeName=g1\n")) {
      script("scontrol", answer, 0);
      assertThatThrownBy(this::update).as(answer).isInstanceOf(Failure.class);
    }
    script("scontrol", FIRST, 0);
    script("sinfo", "", 1);
    assertThatThrownBy(this::update).hasMessageContaining("sinfo failed");
    script("scontrol", FIRST + SECOND.replace("fd00::2", "other"), 1);
    assertThatThrownBy(this::update).hasMessageContaining("scontrol failed");

    assertThat(file().path()).hasContent(before);
  }

  @Test
  void aNodeThatBothCommandsMissIsGoneAndADamagedFileIsReplaced() throws IOException {
    update();
    script("scontrol", FIRST, 0);
    script("sinfo", "n1\n", 0);

    assertThat(update()).isTrue();
    assertThat(file().path()).content().contains("n1").doesNotContain("g1");
    Files.writeString(file().path(), "[{\"targ");
    assertThat(update()).isTrue();
  }

  @Test
  void onlyNodesWithAMachineAreTargets() {
    List<ListedNode> nodes =
        ListedNode.parse(
            """
            NodeName=asleep State=IDLE+POWERED_DOWN
            NodeName=released State=IDLE+CLOUD+POWERED_DOWN
            NodeName=booting State=ALLOCATED+CLOUD+NOT_RESPONDING+POWERING_UP
            NodeName=dynamic State=MIXED+DYNAMIC_NORM
            NodeName=drained State=IDLE+DRAIN
            NodeName=later State=FUTURE
            NodeName=foreign State=IDLE+EXTERNAL
            """);

    assertThat(TargetList.nodesIn(JsonReader.read(LIST.text(nodes), "the list")))
        .containsExactlyInAnyOrder("asleep", "booting", "dynamic", "drained");
    assertThat(nodes)
        .filteredOn(ListedNode::isUp)
        .map(ListedNode::name)
        .containsExactly("dynamic", "drained");
  }

  @Test
  void noAddressIsScrapedUnderTwoNames() {
    String text =
        LIST.text(
            ListedNode.parse(
                """
                NodeName=a NodeAddr=10.0.0.1 State=IDLE
                NodeName=b NodeAddr=10.0.0.1 State=IDLE
                NodeName=new NodeAddr=10.0.0.2 State=IDLE+CLOUD
                NodeName=old NodeAddr=10.0.0.2 State=IDLE+CLOUD+POWERING_DOWN
                """));

    assertThat(text)
        .contains(
            "[\"a:9306\"]",
            "[\"b:9306\"]",
            "[\"old:9306\"]",
            "[\"10.0.0.2:9306\"],\"labels\":{\"instance\":\"new:");
  }

  @Test
  void fiveThousandNodesAreAsManyShortLines() {
    String answer =
        IntStream.range(0, 5000)
            .mapToObj(i -> "NodeName=n" + i + " NodeHostName=h" + i + " State=IDLE\n")
            .collect(Collectors.joining());
    TargetList list =
        new TargetList(Map.of(), TargetList.Address.HOSTNAME, 7000, OptionalInt.empty());

    assertThat(list.text(ListedNode.parse(answer)).lines())
        .hasSize(5002)
        .contains("{\"targets\":[\"h7:7000\"],\"labels\":{\"instance\":\"n7:7000\"}},");
  }

  @Property(seed = "30", tries = 100)
  void anAnswerThatEndsWithinALineIsRefused(@ForAll @IntRange(min = 1, max = 90) int length) {
    assertThatThrownBy(() -> ListedNode.parse(FIRST + SECOND.substring(0, length)))
        .hasMessageContaining("cut short");
  }

  private TargetFile file() {
    return new TargetFile(directory.resolve("out"), "lab");
  }

  private boolean update() {
    String yaml = "slurm: {bin_dir: %1$s, conf: %1$s/slurm.conf}".formatted(directory);
    Config config = Config.of(Optional.empty(), YamlFile.parse(yaml, "test"));
    return file().update(new Slurm(config.slurm(), Log.SILENT), LIST, InstantSource.system());
  }

  private void script(String name, String answer, int status) throws IOException {
    Path file =
        Files.writeString(
            directory.resolve(name),
            "#!/bin/sh\nprintf %%s '%s'\nexit %d\n".formatted(answer, status));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
