package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.lab;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import jobstats.core.json.Json;
import jobstats.lab.cluster.NodeMonthRows;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** {@code jobstats nodes} on a made month in the real slurmdbd, long before other tests' jobs. */
class SlowNodesIT {
  private static final int ROWS = 8000;
  private static final long FROM = Instant.parse("2011-03-02T00:00:00Z").getEpochSecond();

  private static Site site;
  private static long firstId;

  @BeforeAll
  static void makeJobs() {
    site = SharedLab.siteForPastJobs();
    firstId = SharedLab.pastIds(ROWS + 1);
    NodeMonthRows.add(lab(), firstId, ROWS, FROM);
  }

  @AfterAll
  static void removeJobs() {
    lab()
        .sql(
            "DELETE FROM %s WHERE id_job BETWEEN %d AND %d"
                .formatted(lab().jobTable(), firstId, firstId + ROWS));
  }

  @Test
  void theBadNodesAreNamedFromAccountingAlone() {
    Map<String, Json> nodes = new HashMap<>();
    Comments.json(nodes("2011-04-01", "--format=json").checked())
        .elements()
        .forEach(one -> nodes.put(one.at("node").text().orElseThrow(), one));
    assertThat(nodes).hasSize(3).containsKey(NodeMonthRows.FAILING);
    for (String name : NodeMonthRows.SLOW) {
      Json node = nodes.getOrDefault(name, Json.Word.NULL);
      assertThat(node.at("slowdown").number().orElseThrow()).isBetween(1.22, 1.38);
      String completed =
          lab()
              .sql(
                  "SELECT COUNT(*) FROM %s WHERE nodelist = '%s' AND state = 3"
                      .formatted(lab().jobTable(), name))
              .getFirst()
              .getFirst();
      assertThat(node.at("runs")).isEqualTo(new Json.Num(completed));
      assertThat(node.at("reasons").elements()).isNotEmpty();
    }
  }

  @Test
  void theTableGivesTheEvidence() {
    Run run = nodes("2011-04-01", "--format=table");

    assertThat(run.checked())
        .containsPattern("made017\n  \\d+ runs of \\d+ users took \\d+% longer")
        .containsPattern("made066\n  \\d+ of \\d+ runs of \\d+ users failed");
    assertThat(run.err()).contains("8000 runs on 200 nodes", "older hardware cannot be ruled out");
  }

  @Test
  void aFewHoursNameNoNodeAndSayWhy() {
    Run run = nodes("2011-03-03", "--format=table");
    assertThat(run.checked()).startsWith("No node or GPU");
    assertThat(run.err()).contains("Too few runs could be compared");
  }

  private static Run nodes(String until, String format) {
    return site.jobstats("nodes", "-S", "2011-03-01", "-E", until, format);
  }
}
