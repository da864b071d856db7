package jobstats.lab.e2e;

import static jobstats.lab.e2e.SharedLab.awaitComment;
import static jobstats.lab.e2e.SharedLab.lab;
import static jobstats.lab.e2e.SharedLab.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import jobstats.core.js1.Js1;
import jobstats.core.series.NodeMetric;
import jobstats.lab.cluster.MadeNode;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.RemoteWrite;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import jobstats.lab.truth.Numbers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** How long the worker waits for what jobstats-node has of a job. */
@Execution(ExecutionMode.CONCURRENT)
class ExactValuesIT {
  @AutoClose private final Site site = SharedLab.siteForPastJobs();

  /** The target goes by its address, as on a site of one host. */
  @Test
  void aJobBetweenTwoScrapesThatAreRarerThanConfiguredIsNotShort() throws IOException {
    long id = SharedLab.pastIds(1);
    try (MadeNode node =
            new MadeNode(Files.createTempDirectory(lab().directory(), "node"), lab().environment())
                .start();
        MetricsServer prometheus = MetricsServer.scraping(node.target(0), Duration.ofSeconds(12))) {
      site.configure(prometheus.url(), Duration.ofSeconds(3)).set("prometheus.cluster_label", "''");
      soon().until(() -> knows(prometheus, NodeMetric.NODE_TIME));

      long start = Instant.now().getEpochSecond();
      node.job(id, 2.5, 1_000_000);
      soon().until(() -> node.scrape(0).contains(NodeMetric.CPU_SECONDS.metric()));
      node.end(id);
      SyntheticJob job =
          new SyntheticJob(
              lab().cluster(),
              id,
              start,
              Math.max(start + 1, Instant.now().getEpochSecond()),
              List.of(Host.named("p0")),
              2,
              0,
              id);
      lab().sql(JobMix.of(job).inserts().getFirst());
      site.epilog(id).checked();

      String comment = awaitComment(id);
      assertThat(comment).isNotEqualTo("JS1:Short");
      assertThat(figures(comment)).containsEntry("nodes/127.0.0.1/total_time", 2.5);
    }
  }

  @Test
  void aJobWhoseGpuHadNoOwnerIsStoredWithoutIt() {
    long end = Instant.now().getEpochSecond();
    long id = SharedLab.pastIds(1);
    SyntheticJob job =
        new SyntheticJob(lab().cluster(), id, end - 600, end, List.of(Host.named("p0")), 4, 0, id);
    JobMix.of(job).load(SharedLab.prometheus(), GpuForm.LABEL);
    lab()
        .sql(
            JobMix.of(new SyntheticJob(lab().cluster(), id, end - 600, end, job.hosts(), 4, 1, id))
                .inserts()
                .getFirst());
    try (RemoteWrite out = SharedLab.prometheus().writer()) {
      Map<String, String> labels =
          Map.of(
              "cluster",
              lab().cluster(),
              "instance",
              "p0:9306",
              "jobid",
              Long.toString(id),
              "since",
              Long.toString(job.start() * 1000));
      Map.of(NodeMetric.LAST_SEEN, end, NodeMetric.ENDED, 1L, NodeMetric.WATCHED, 600L)
          .forEach(
              (what, value) ->
                  out.add(
                      what.metric(),
                      labels,
                      new long[] {end * 1000},
                      new double[] {(double) value}));
    }

    site.set("prometheus.settle", "4s").epilog(id).checked();

    String comment = awaitComment(id);
    assertThat(Comments.unpack(comment)).contains("incomplete").doesNotContain("gpu_utilization");
    assertThat(figures(comment))
        .containsEntry("gpus", 1.0)
        .containsKeys("nodes/p0/total_time", "nodes/p0/used_memory");
    assertThat(site.jobstats(Long.toString(id)).checked())
        .containsPattern("CPU utilization .*%")
        .doesNotContainPattern("GPU.*\\b0%");
  }

  private static Map<String, Double> figures(String comment) {
    return Numbers.of(Js1.in(comment).orElseThrow().document());
  }

  private static boolean knows(MetricsServer prometheus, String metric) throws IOException {
    try (InputStream answer =
        URI.create(prometheus.url() + "/api/v1/query?query=" + metric).toURL().openStream()) {
      return new String(answer.readAllBytes(), StandardCharsets.UTF_8).contains(metric);
    }
  }
}
