package jobstats.lab.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;

/**
 * A job table of one test's own, made like Slurm's in the shared lab, and a site that backfills it.
 */
final class Cluster {
  static final Lab LAB = start();
  static final MetricsServer PROMETHEUS = MetricsServer.start();
  private static final AtomicInteger COUNT = new AtomicInteger();

  final String name = "c-" + COUNT.incrementAndGet();
  final String table = "`" + name + "_job_table`";
  final Site site = LAB.install(name).configure(PROMETHEUS.url(), JobMix.SAMPLING_PERIOD);
  private long nextId = 1;

  Cluster() {
    LAB.sql("CREATE TABLE " + table + " LIKE " + LAB.jobTable());
    site.set("backfill.state_dir", site.tree().resolve("state"));
  }

  /** Jobs with rows and samples, all past the grace period. */
  JobMix addJobs(int count) {
    return add(addRows(count, Duration.ofHours(2)), false);
  }

  /** Jobs of which Prometheus knows nothing, and which ended at least {@code ago}. */
  JobMix addRows(int count, Duration ago) {
    JobMix workload = JobMix.mixed(name, nextId, count, Instant.now().minus(ago), nextId);
    nextId += count;
    LAB.sql(String.join(";\n", workload.inserts()));
    return workload;
  }

  /** Loads the samples of {@code workload}, and its rows too if asked. */
  JobMix add(JobMix workload, boolean rows) {
    workload.load(PROMETHEUS, GpuForm.LABEL);
    if (rows) {
      LAB.sql(String.join(";\n", workload.inserts()));
    }
    return workload;
  }

  SyntheticJob job(long id, Duration ago, Duration length, int nodes) {
    long end = Instant.now().minus(ago).getEpochSecond();
    return new SyntheticJob(
        name,
        id,
        end - length.toSeconds(),
        end,
        IntStream.range(0, nodes).mapToObj(i -> Host.named("w" + i)).toList(),
        4,
        0,
        id + end);
  }

  void set(String assignment, String condition) {
    LAB.sql("UPDATE " + table + " SET " + assignment + " WHERE " + condition);
  }

  Run ingest(String... options) {
    return Run.of(command(options), Map.of(), "");
  }

  Process spawn(String... options) throws IOException {
    return new ProcessBuilder(command(options))
        .redirectErrorStream(true)
        .redirectOutput(site.tree().resolve("output").toFile())
        .start();
  }

  /** The comments that are not empty, by id and start. */
  Map<String, String> comments() {
    return LAB
        .sql(
            "SELECT CONCAT(id_job, '@', time_start), admin_comment FROM "
                + table
                + " WHERE admin_comment <> ''")
        .stream()
        .collect(Collectors.toMap(List::getFirst, List::getLast));
  }

  String comment(SyntheticJob job) {
    return comments().getOrDefault(key(job), "");
  }

  static String truth(SyntheticJob job) {
    return Js1.of(SummaryJson.write(job.truth())).toString();
  }

  void assertTrue(List<SyntheticJob> jobs) {
    assertThat(storedAndTrue(jobs)).isEqualTo(jobs.size());
  }

  /** How many of {@code jobs} have a comment, each of which must be the true summary. */
  int storedAndTrue(List<SyntheticJob> jobs) {
    Map<String, String> comments = comments();
    List<SyntheticJob> stored =
        jobs.stream().filter(job -> comments.containsKey(key(job))).toList();
    assertThat(stored)
        .allSatisfy(
            job ->
                assertThat(Js1.in(comments.get(key(job))).orElseThrow().document())
                    .isEqualTo(SummaryJson.write(job.truth())));
    return stored.size();
  }

  private static String key(SyntheticJob job) {
    return job.id() + "@" + job.start();
  }

  private List<String> command(String... options) {
    Stream<String> cluster =
        List.of(options).contains("--restore") ? Stream.of() : Stream.of("-c", name);
    return Stream.of(Stream.of(site.bin("jobstats-ingest").toString()), cluster, Stream.of(options))
        .flatMap(words -> words)
        .toList();
  }

  private static Lab start() {
    Lab lab = Lab.start();
    // slurmdbd makes a cluster's tables when the controller registers.
    lab.awaitEnd(lab.submit("true"));
    return lab;
  }
}
