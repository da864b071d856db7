package jobstats.lab.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.lab.cluster.JobExporter;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MonitoredLab;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.awaitility.core.ConditionFactory;

/**
 * The one cluster that end-to-end tests share. Each test installs its own site, whose epilog Slurm
 * calls for the jobs whose --comment names it. A test that stops a daemon starts its own {@link
 * Lab}.
 */
final class SharedLab {
  private static final MonitoredLab CLUSTER = start();
  private static final AtomicInteger SITES = new AtomicInteger();
  private static final AtomicLong PAST_IDS = new AtomicLong(1_000_000);

  private SharedLab() {}

  static Lab lab() {
    return CLUSTER.lab();
  }

  static JobExporter exporter() {
    return CLUSTER.exporter();
  }

  static MetricsServer prometheus() {
    return CLUSTER.prometheus();
  }

  /** A new site for real jobs. */
  static Site site() {
    return CLUSTER.install("site" + SITES.incrementAndGet());
  }

  /** A new site for {@link #pastJobs}, which were sampled as seldom as real ones are. */
  static Site siteForPastJobs() {
    return site().configure(prometheus().url(), JobMix.SAMPLING_PERIOD);
  }

  /** Submits a job at whose end Slurm calls the epilog of {@code site}. */
  static long submit(Site site, String script, String... options) {
    return lab()
        .submit(
            script,
            Stream.concat(Stream.of("--comment=" + site.name()), Stream.of(options))
                .toArray(String[]::new));
  }

  /** Synthetic jobs of two minutes that have just ended, with their rows and samples. */
  static List<SyntheticJob> pastJobs(int count, int nodes, int gpusPerNode) {
    long end = Instant.now().getEpochSecond() - 1;
    List<Host> hosts = IntStream.range(0, nodes).mapToObj(node -> Host.named("p" + node)).toList();
    long first = pastIds(count);
    JobMix workload =
        new JobMix(
            LongStream.range(first, first + count)
                .mapToObj(
                    id ->
                        new SyntheticJob(
                            lab().cluster(), id, end - 120, end, hosts, 4, gpusPerNode, id))
                .toList());
    workload.load(prometheus(), GpuForm.LABEL);
    lab().sql(String.join(";", workload.inserts()));
    return workload.jobs();
  }

  /** The first of {@code count} ids that no other job has. */
  static long pastIds(int count) {
    return PAST_IDS.getAndAdd(count);
  }

  static SyntheticJob pastJob() {
    return pastJobs(1, 2, 1).getFirst();
  }

  static String comment(long id) {
    return lab().rows(id).getLast().comment();
  }

  static String awaitComment(long id) {
    return lab()
        .awaitRows(id, "gets a comment", rows -> !rows.getLast().comment().isEmpty())
        .getLast()
        .comment();
  }

  /** Sets a text column of a job's rows. */
  static void set(long id, String column, String text) {
    lab()
        .sql(
            "UPDATE %s SET %s = x'%s' WHERE id_job = %d"
                .formatted(
                    lab().jobTable(), column, HexFormat.of().formatHex(text.getBytes(UTF_8)), id));
  }

  /** Waits until the site's log has a line that matches {@code regex} in any letter case. */
  static void awaitLog(Site site, String regex) {
    soon().untilAsserted(() -> assertThat(site.log()).containsPattern("(?i)" + regex));
  }

  /** Patience that a busy machine does not exhaust. */
  static ConditionFactory soon() {
    return await().atMost(Duration.ofSeconds(60)).pollInSameThread();
  }

  private static MonitoredLab start() {
    MonitoredLab cluster = MonitoredLab.start();
    Path directory = cluster.lab().directory();
    Path router = directory.resolve("route-epilog");
    try {
      Files.writeString(
          router,
          """
          #!/bin/sh
          epilog=%s/sites/$SLURM_JOB_COMMENT/bin/jobstats-epilog
          [ ! -x "$epilog" ] || exec "$epilog"
          """
              .formatted(directory));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    cluster.lab().run("chmod", "755", router.toString()).checked();
    cluster.lab().setEpilog(router);
    return cluster;
  }
}
