package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.lab;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.IdleEnd;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** {@code jobstats compare} on made rows in the real slurmdbd. */
class CompareIT {
  private static final long DAY = 86_400;
  private static final String OWNER = "www-data";

  private static Site site;
  private static MadeJob lastWeek;
  private static MadeJob slow;
  private static MadeJob unexplained;
  private static MadeJob neighbour;

  @BeforeAll
  static void makeJobs() {
    lab().run("sacctmgr", "-i", "add", "account", "compared").checked();
    lab().run("sacctmgr", "-i", "add", "user", OWNER, "account=compared").checked();
    site = SharedLab.siteForPastJobs();
    for (int day = 12; day > 6; day--) {
      lastWeek = run(day, 3600 + 10 * day, "cmp1", 92, 0);
    }
    unexplained = run(3, 6400, "cmp3", 92, 0);
    slow = run(2, 6400, "cmp2", 55, 45);
    neighbour =
        MadeJob.endedAgo(2 * DAY - 600, 3800).holding(1, 48, 0).with("nodelist", "cmp2").insert();
    MadeJob.endedAgo(2 * DAY, 6400).holding(1, 48, 0).with("nodelist", "cmp20").insert();
  }

  @Test
  void itLeadsWithWhatDiffersFromEarlierRuns() {
    String text = site.jobstats("compare", "" + slow.id).checked();

    assertThat(text)
        .startsWith("Job " + slow.id + " took 01:46:40, 73% longer than the median of 7 other runs")
        .containsSubsequence(
            "GPU throttling: 45% in this job, under 1% in the other runs.",
            "Neighbours' cores: 24 in this job, 0 in the other runs.",
            "GPU load: 55% in this job, 92% in the other runs.",
            "Nodes: cmp2 in this job, cmp1 in the other runs.",
            "Side by side")
        .containsPattern(neighbour.id + " +root +cmp2 +48 +50%");
  }

  @Test
  void theReportOfASlowRunPointsToIt() {
    assertThat(site.jobstats("" + unexplained.id).checked().replaceAll("\\s+", " "))
        .contains("`jobstats compare " + unexplained.id + "` shows what differed");
    assertThat(site.jobstats("" + lastWeek.id).checked()).doesNotContain("jobstats compare");
  }

  @Test
  void besideAnotherJobItSaysWhenNothingMeasuredDiffers() {
    Json answer =
        Comments.json(
            site.jobstats("compare", "" + unexplained.id, "" + lastWeek.id, "-j").checked());
    assertThat(answer.at("ratio").number()).hasValue(1.74);
    assertThat(answer.at("differences").elements())
        .extracting(one -> one.at("name"))
        .containsExactly(Json.of("nodes"));
    assertThat(answer.at("remarks").elements().getFirst().text().orElseThrow())
        .contains("nothing that was measured differs");
  }

  @Test
  void aUserIsShownNoJobThatPrivateDataHides() {
    assertThat(asOwner("compare", "" + slow.id).checked())
        .contains("GPU throttling: 45%", "Other users' jobs are hidden from you")
        .doesNotContain("" + neighbour.id, "root", "Neighbours");
    Run refused = asOwner("compare", "" + slow.id, "" + neighbour.id);
    assertThat(refused.exit()).isEqualTo(1);
    assertThat(refused.err()).contains("no job " + neighbour.id + " that you may see");
  }

  @Test
  void aUserCannotCompareNodes() {
    Run refused = asOwner("nodes");
    assertThat(refused.exit()).isEqualTo(1);
    assertThat(refused.err()).contains("needs everyone's jobs");
  }

  @Test
  void aFirstRunHasNothingToBeComparedWith() {
    MadeJob first = MadeJob.lasting(600).with("job_name", "compared-once").insert();
    Run run = site.jobstats("compare", "" + first.id);
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains("no earlier run of script compared-once has completed");
  }

  private static MadeJob run(int daysAgo, long seconds, String node, int load, double throttled) {
    OptionalDouble size = OptionalDouble.of(8 * MadeJob.GB);
    NodeUsage usage =
        new NodeUsage(
            size,
            size,
            OptionalDouble.of((double) seconds),
            OptionalDouble.of(4),
            Map.of("0", new GpuUsage(size, size, OptionalDouble.of(load))));
    Summary summary =
        new Summary(
            Map.of(node, usage),
            seconds,
            0,
            1,
            Seen.ALL,
            throttled > 0
                ? Map.of(Symptom.THROTTLED, throttled, Symptom.CPU_WAIT, 1.0)
                : Map.of(Symptom.CPU_WAIT, 1.0),
            IdleEnd.NONE);
    return MadeJob.endedAgo(daysAgo * DAY, seconds)
        .holding(1, 4, 1)
        .ownedBy(OWNER, "compared")
        .with("job_name", "compared")
        .with("nodelist", node)
        .with("admin_comment", Js1.of(SummaryJson.write(summary)))
        .insert();
  }

  private static Run asOwner(String... words) {
    Stream<String> start =
        Stream.of(
            "setpriv",
            "--reuid=" + OWNER,
            "--regid=" + OWNER,
            "--clear-groups",
            site.bin("jobstats").toString());
    return lab().run(Stream.concat(start, Stream.of(words)).toList(), Map.of(), "");
  }
}
