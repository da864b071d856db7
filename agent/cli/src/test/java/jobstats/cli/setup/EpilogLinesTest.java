package jobstats.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EpilogLinesTest {
  private static final String OURS = "EpilogSlurmctld=/ours";

  @Test
  void theLineThatSlurmObeysIsReplacedWithItsQuotes() {
    EpilogLines lines =
        new EpilogLines(
            OURS + "\r\n epilogslurmctld = \"/site/my epilog\" # old\r\n#EpilogSlurmctld=/x\r\n");

    assertThat(lines.names("/ours", false)).isTrue();
    assertThat(lines.names("/ours", true)).isFalse();
    assertThat(lines.replaced(OURS))
        .contains(OURS + "\r\n" + OURS + " # old\r\n#EpilogSlurmctld=/x\r\n");
  }

  @Test
  void aLineInAnIncludedFileIsNotReplaced() {
    assertThat(new EpilogLines("Include more.conf\n").replaced(OURS)).isEmpty();
  }

  @Test
  void anAddedLineDoesNotContinueTheLast() {
    assertThat(new EpilogLines("A=1").added(OURS)).isEqualTo("A=1\n" + OURS + "\n");
    assertThat(new EpilogLines("PartitionName=a \\\n").added(OURS))
        .isEqualTo("PartitionName=a \\\n\n" + OURS + "\n");
  }
}
