package jobstats.lab.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.series.NodeMetric;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Run;
import jobstats.lab.metrics.FaultyServer;
import jobstats.lab.metrics.RemoteWrite;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import jobstats.lab.truth.Numbers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PassIT {
  private static final Duration HOUR = Duration.ofHours(1);
  private final Cluster cluster = new Cluster();

  @Test
  void storesEveryEndedAttemptAndLeavesTheRest() {
    List<SyntheticJob> jobs = cluster.addJobs(30).jobs();
    JobMix requeued =
        cluster.add(
            JobMix.of(
                cluster.job(99, Duration.ofHours(5), HOUR, 2),
                cluster.job(99, Duration.ofHours(3), HOUR, 1)),
            true);
    cluster.set("time_end = 0", "id_job = 1");
    cluster.set("deleted = 1", "id_job = 2");
    cluster.set("time_start = 0", "id_job = 3");
    cluster.set("admin_comment = 'budget=7'", "id_job = 4");
    cluster.set("time_end = time_start + 5", "id_job = 5");
    cluster.set("admin_comment = 'js1:h4siaaaa'", "id_job = 6");
    cluster.set("job_db_inx = 11760739949417247744 - id_job", "id_job BETWEEN 10 AND 20");
    String counts = cluster.name + ": 27 stored, 1 short, 0 no data, 1 kept, 0 failed";

    assertThat(cluster.ingest("--dry-run").checked()).isEqualTo(counts + " (dry run)\n");
    assertThat(cluster.comments()).hasSize(2);
    assertThat(cluster.ingest().checked()).isEqualTo(counts + "\n");

    cluster.assertTrue(jobs.subList(5, 30));
    cluster.assertTrue(requeued.jobs());
    assertThat(jobs.subList(0, 5))
        .extracting(cluster::comment)
        .containsExactly("", "", "", "budget=7", "JS1:Short");
  }

  @Test
  void takesTheNewestThatItCanStoreWithinTheDays() {
    List<SyntheticJob> newestFirst =
        cluster.addJobs(12).jobs().stream()
            .sorted(Comparator.comparingLong(SyntheticJob::end).reversed())
            .toList();
    cluster.addRows(2, Duration.ofDays(30));
    cluster.set("admin_comment = 'theirs'", "time_end >= " + newestFirst.get(3).end());

    assertThat(cluster.ingest("-n", "3").checked()).contains("3 stored");
    cluster.assertTrue(newestFirst.subList(4, 7));
    assertThat(cluster.ingest("-d", "20").checked()).contains("5 stored, 0 short, 0 no data");
  }

  @Test
  void marksNoneOnlyAfterTheGracePeriodAndRedoesIt() {
    JobMix late = cluster.addRows(2, Duration.ofHours(2));
    cluster.addJobs(12);
    SyntheticJob young = cluster.job(99, Duration.ofMinutes(10), HOUR, 1);
    Cluster.LAB.sql(JobMix.of(young).inserts().getFirst());

    assertThat(cluster.ingest().checked())
        .contains("12 stored, 0 short, 2 no data, 0 kept, 0 failed, 1 waiting");
    assertThat(late.jobs()).extracting(cluster::comment).containsOnly("JS1:None");
    assertThat(cluster.comment(young)).isEmpty();

    cluster.add(late, false);
    assertThat(cluster.ingest("--redo", "none").checked()).contains("2 stored");
    cluster.assertTrue(late.jobs());
  }

  @Test
  void marksNothingWhenTheLabelIsWrong() {
    cluster.addJobs(15);
    cluster.addRows(3, Duration.ofDays(30));
    cluster.site.set("prometheus.cluster_label", "site");

    Run run = cluster.ingest();

    assertThat(run.exit()).isOne();
    assertThat(run.err()).hasLineCount(1).contains("may not know this cluster");
    assertThat(cluster.comments()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30})
  void withFewOrNoRecentJobsAWrongLabelMarksNothingEither(int daysAgo) {
    JobMix known = cluster.add(cluster.addRows(2, Duration.ofDays(daysAgo).plusHours(2)), false);
    cluster.addRows(3, Duration.ofDays(40));
    cluster.set("time_end = time_start + 5", "id_job = 5");
    cluster.site.set("prometheus.cluster_names", "{" + cluster.name + ": typo}");

    Run run = cluster.ingest();
    assertThat(run.exit()).isOne();
    assertThat(run.err())
        .hasLineCount(1)
        .contains(
            "no job on " + cluster.name + " is marked JS1:None", "not \"typo\"", "cluster_names");
    assertThat(cluster.comments()).isEmpty();

    cluster.site.set("prometheus.cluster_names", "{}");
    assertThat(cluster.ingest().checked()).contains("2 stored, 1 short, 2 no data");
    cluster.assertTrue(known.jobs());
  }

  @Test
  void whereNoJobHasDataTheProofIsAnExporterOnOneOfTheirNodes() {
    // Other tests' jobs share the server, so this one has an id and a node of its own.
    long end = Instant.now().minus(Duration.ofDays(50)).getEpochSecond();
    SyntheticJob old =
        new SyntheticJob(
            cluster.name, 424_242, end - 600, end, List.of(Host.named("lone1")), 4, 0, 1);
    Cluster.LAB.sql(JobMix.of(old).inserts().getFirst());
    long now = Instant.now().getEpochSecond();

    push("up", Map.of("cluster", cluster.name, "instance", "lone1:9100"), now, 1);
    push(
        NodeMetric.NODE_TIME,
        Map.of("cluster", cluster.name, "instance", "stranger:9306"),
        now,
        now);
    Run unknown = cluster.ingest();
    assertThat(unknown.exit()).isOne();
    assertThat(unknown.err()).contains("no enabled exporter's series of their nodes");

    push(NodeMetric.NODE_TIME, Map.of("cluster", "Lone", "instance", "lone1:9306"), now, now);
    Run mislabelled = cluster.ingest();
    assertThat(mislabelled.exit()).isOne();
    assertThat(mislabelled.err()).contains("series of its nodes have cluster=\"Lone\"");
    assertThat(cluster.comments()).isEmpty();

    cluster.site.set("prometheus.cluster_names", "{" + cluster.name + ": Lone}");
    assertThat(cluster.ingest().checked()).contains("1 no data");
    assertThat(cluster.comment(old)).isEqualTo("JS1:None");
  }

  @Test
  void aShortJobWaitsForItsScrapeAndRedoNoneTriesItAgain() {
    // Past `settle`, and within the grace period.
    SyntheticJob seen = cluster.job(1, Duration.ofMinutes(3), Duration.ofSeconds(7), 1);
    SyntheticJob unseen = cluster.job(2, Duration.ofMinutes(3), Duration.ofSeconds(7), 1);
    Cluster.LAB.sql(String.join(";", JobMix.of(seen, unseen).inserts()));
    Map<String, String> node = Map.of("cluster", cluster.name, "instance", "w0:9306");
    push(NodeMetric.NODE_TIME, node, seen.start() - 1, seen.start() - 1);
    assertThat(cluster.ingest().checked()).contains("0 short", "2 waiting");

    // As an earlier release left them.
    cluster.set("admin_comment = 'JS1:Short'", "TRUE");
    long scrape = seen.start() + 19;
    push(NodeMetric.NODE_TIME, node, scrape, scrape);
    Map<String, String> job = new HashMap<>(node);
    job.putAll(Map.of("jobid", "1", "since", Long.toString(seen.start() * 1000)));
    Map.of(
            NodeMetric.LAST_SEEN,
            seen.end(),
            NodeMetric.ENDED,
            1L,
            NodeMetric.WATCHED,
            7L,
            NodeMetric.CPU_SECONDS,
            21L)
        .forEach((what, value) -> push(what.metric(), job, scrape, value));

    assertThat(cluster.ingest().checked()).contains("0 stored, 0 short");
    assertThat(cluster.ingest("--redo", "none").checked())
        .contains("1 stored, 1 short, 0 no data, 0 kept");
    assertThat(Numbers.of(Js1.in(cluster.comment(seen)).orElseThrow().document()))
        .containsEntry("nodes/w0/total_time", 21.0);
    assertThat(cluster.comment(unseen)).isEqualTo("JS1:Short");
  }

  private static void push(String metric, Map<String, String> labels, long second, long value) {
    try (RemoteWrite out = Cluster.PROMETHEUS.writer()) {
      out.add(metric, labels, new long[] {second * 1000}, new double[] {(double) value});
    }
  }

  @Test
  void comparesRedoesAndRestores() {
    List<SyntheticJob> jobs = cluster.addJobs(4).jobs();
    SyntheticJob expired = cluster.addRows(1, Duration.ofDays(30)).jobs().getFirst();
    String wrong = Cluster.truth(jobs.get(3));
    cluster.set("admin_comment = '" + wrong + "'", "id_job > 1");
    // Samples for only the later part of job 3.
    cluster.set("time_start = time_start - 3600", "id_job = 3");
    Map<String, String> before = cluster.comments();
    String undo = cluster.site.tree().resolve("undo.jsonl").toString();

    assertThat(cluster.ingest("--compare").checked())
        .contains(
            "job 2 on "
                + cluster.name
                + ": total_time: stored "
                + jobs.get(3).truth().seconds()
                + ", ours "
                + jobs.get(1).truth().seconds())
        .endsWith("1 same, 2 different, 1 no data, 0 failed\n");
    assertThat(cluster.ingest("--redo", "all").exit()).isEqualTo(2);
    assertThat(cluster.ingest("--redo", "all", "--yes", "--backup", "/nonexistent/undo").err())
        .contains("cannot save the old values");
    assertThat(cluster.comments()).isEqualTo(before);

    assertThat(cluster.ingest("--redo", "all", "--yes", "--backup", undo).checked())
        .contains("2 stored, 0 short, 0 no data, 3 kept");
    cluster.assertTrue(jobs.subList(0, 2));
    assertThat(cluster.comment(expired)).isEqualTo(wrong);

    assertThat(cluster.ingest("--restore", undo).checked())
        .isEqualTo("2 restored, 0 kept, 0 failed\n");
    assertThat(cluster.comments()).isEqualTo(before);
  }

  @Test
  void theTimerReadsHistoryASliceAtATimeAndSurvivesTheLossOfItsState() throws IOException {
    JobMix recent = cluster.addJobs(3);
    SyntheticJob old = cluster.addRows(1, Duration.ofDays(100)).jobs().getFirst();
    Cluster.LAB.sql(
        "SET sql_mode = ''; INSERT INTO "
            + cluster.table
            + " (id_job, time_start, time_end, admin_comment) SELECT seq + 100, 1, UNIX_TIMESTAMP()"
            + " - 200000 - seq, 'JS1:Short' FROM seq_1_to_15000");
    Files.writeString(
        Files.createDirectories(cluster.site.tree().resolve("state"))
            .resolve(cluster.name + ".state"),
        "rubbish");
    Path textfile = cluster.site.tree().resolve("ingest.prom");

    assertThat(cluster.ingest("--timer").checked()).contains("3 stored, 0 short, 0 no data");
    assertThat(cluster.ingest("--timer", "--textfile", textfile.toString()).checked())
        .contains("0 stored, 0 short, 1 no data");

    cluster.assertTrue(recent.jobs());
    assertThat(cluster.comment(old)).isEqualTo("JS1:None");
    assertThat(textfile).content().contains("outcome=\"no_data\",} 1.0");
    Cluster.LAB
        .run(
            List.of("promtool", "check", "metrics"),
            Cluster.LAB.environment(),
            Files.readString(textfile))
        .checked();
  }

  @Test
  void theExternalDatabaseTakesSummariesAndAMirrorCopiesThem() {
    JobMix workload = cluster.addJobs(8);
    Cluster.LAB.sql("CREATE DATABASE outside");
    cluster
        .site
        .set("external_database.option_file", Cluster.LAB.optionFile())
        .set("external_database.name", "outside");

    assertThat(cluster.ingest().checked()).contains("8 stored");
    assertThat(cluster.ingest().checked()).contains("0 stored, 0 short, 0 no data, 0 kept");
    assertThat(cluster.comments()).isEmpty();

    // The samples are out of reach now, as when they have expired.
    cluster
        .site
        .set("external_database.mirror_to_admin_comment", true)
        .set("prometheus.cluster_label", "site");
    assertThat(cluster.ingest().checked()).contains("8 stored");
    cluster.assertTrue(workload.jobs());
    assertThat(Cluster.LAB.sql("SELECT admin_comment FROM outside.job_summary"))
        .extracting(List::getFirst)
        .containsExactlyInAnyOrderElementsOf(cluster.comments().values());
  }

  @Test
  void weekLongJobsOnSharedNodesKeepToTheBudget() {
    JobMix small = cluster.addJobs(40);
    JobMix weeks =
        cluster.add(
            JobMix.of(
                cluster.job(101, HOUR.multipliedBy(2), Duration.ofDays(7), 2),
                cluster.job(102, HOUR.multipliedBy(9), Duration.ofDays(6), 1)),
            true);
    try (FaultyServer proxy = FaultyServer.proxying(Cluster.PROMETHEUS.url())) {
      cluster
          .site
          .set("prometheus.url", proxy.url())
          .set("prometheus.sample_budget", 20_000)
          .set("prometheus.max_concurrent", 2);

      cluster.ingest().checked();

      assertThat(proxy.mostAtOnce()).isBetween(1, 2);
      assertThat(proxy.largestAnswer()).as("bytes, at 40 a sample").isLessThan(20_000 * 40);
    }
    cluster.assertTrue(small.jobs());
    cluster.assertTrue(weeks.jobs());
  }

  @Test
  void showsProgressOnATerminalAndRunsThroughALink() {
    cluster.addJobs(3);
    Path link = cluster.site.tree().resolve("a link");
    Cluster.LAB.run("ln", "-s", "bin/ingest_jobstats", link.toString()).checked();

    String screen =
        Cluster.LAB
            .run("script", "-qec", "'" + link + "' -c " + cluster.name, "/dev/null")
            .checked();

    assertThat(screen).containsPattern("\\[#+] 3/3  \\d+ jobs/s  0:00 left").contains("3 stored");
  }

  @Test
  void redoAllKeepsPrincetonsGpuDetails() {
    SyntheticJob job = cluster.job(1, HOUR.multipliedBy(2), HOUR, 2);
    JobMix.of(job).loadWithPower(Cluster.PROMETHEUS, GpuForm.LABEL);
    Cluster.LAB.sql(JobMix.of(job).inserts().getFirst());
    Json.Obj ours = SummaryJson.write(job.truth());
    Fields nodes = Json.object();
    ours.at("nodes")
        .members()
        .forEach(
            (name, node) ->
                nodes.put(name, ((Json.Obj) node).with("Temp", node.at("gpu_utilization"))));
    Json.Obj detailed = ours.with("nodes", nodes.build());
    cluster.set("admin_comment = '" + Js1.of(detailed) + "'", "TRUE");
    assertThat(cluster.ingest("--compare").checked()).contains("1 same");
    cluster.set("admin_comment = '" + Js1.of(detailed.with("gpus", Json.of(7))) + "'", "TRUE");
    String undo = cluster.site.tree().resolve("undo.jsonl").toString();

    assertThat(cluster.ingest("--redo", "all", "--yes", "--backup", undo).checked())
        .contains("1 stored");

    assertThat(Js1.in(cluster.comment(job)).orElseThrow().document()).isEqualTo(detailed);
  }

  @Test
  void redoEnergyAddsOneKeyAndChangesNothingElse() {
    SyntheticJob job = cluster.job(1, HOUR.multipliedBy(2), HOUR, 2);
    JobMix.of(job).loadWithPower(Cluster.PROMETHEUS, GpuForm.LABEL);
    Cluster.LAB.sql(JobMix.of(job).inserts().getFirst());
    Json.Obj theirs =
        SummaryJson.write(job.truth()).with("gpus", Json.of(7)).with("site", Json.of("x"));
    cluster.set("admin_comment = '" + Js1.of(theirs) + "'", "TRUE");
    assertThat(cluster.ingest("--redo", "energy").err()).contains("needs an energy section");
    cluster
        .site
        .set("energy.pue", 1.2)
        .set("prometheus.url", "http://127.0.0.1:" + FreePorts.block(1));
    assertThat(cluster.ingest("--redo", "energy").exit()).isOne();
    cluster.site.set("prometheus.url", Cluster.PROMETHEUS.url());

    assertThat(cluster.ingest("--redo", "energy").checked()).contains("1 stored");

    Json.Obj document = Js1.in(cluster.comment(job)).orElseThrow().document();
    assertThat(document.at("energy")).isNotEqualTo(Json.Word.NULL);
    assertThat(document).isEqualTo(theirs.with("energy", document.at("energy")));
    assertThat(cluster.ingest("--redo", "energy").checked())
        .contains("0 stored, 0 short, 0 no data, 1 kept");
  }
}
