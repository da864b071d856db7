package jobstats.insight.capacity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import jobstats.core.fault.Failure;
import jobstats.core.slurm.AccountingRules;
import jobstats.core.slurm.SlurmConfFile;
import jobstats.core.slurm.SlurmSettings;

/** What Slurm says of its settings, nodes, events and queue gives sane figures, or a message. */
public final class ClusterFuzz {
  private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-03-01T00:00Z");
  private static final Path CONF = Path.of(System.getProperty("java.io.tmpdir"), "slurm.conf");

  private ClusterFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {

    String text = new String(input, UTF_8);
    ControllerQueue queue = ControllerQueue.parse(text);
    assertThat(queue.forNodes()).allMatch(job -> job.tasks() > 0);
    assertThat(NodeEvents.parse(text.lines()).registrations())
        .map(NodeEvents.Registration::from)
        .isSorted();

    SlurmSettings settings = SlurmSettings.parse(text);
    assertThat(settings.controllers()).noneMatch(host -> host.address().isEmpty());
    AccountingRules rules = new AccountingRules(settings);
    rules.longestSpan().ifPresent(span -> assertThat(span.isNegative()).isFalse());
    rules.purgedBefore(NOW).ifPresent(time -> assertThat(time).isBeforeOrEqualTo(NOW));
    try {
      assertThat(PresentNode.parse(text)).allMatch(node -> node.isIn(node.partitions()));
      // An include would have the fuzzer open whatever file it dreams up.
      Path file = Files.writeString(CONF, text.replaceAll("(?i)include|\\\\", "_"));
      assertThat(SlurmConfFile.read(file).all("ClusterName")).noneMatch(name -> name.contains("#"));
    } catch (Failure e) {
      assertThat(e.getMessage()).isNotBlank();
    }
  }
}
