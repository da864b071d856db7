package jobstats.lab.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import jobstats.core.config.StoreConfig;
import jobstats.core.fault.Failure;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.sql.Database;
import jobstats.core.sql.SingleConnection;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.PrometheusKind;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.awaitility.Awaitility;

/** One suite's own cluster and Prometheus, so that no suite measures what another left behind. */
final class Rig implements AutoCloseable {
  private final Lab lab = Lab.start();
  private final Database database =
      new SingleConnection(new StoreConfig.Login(lab.optionFile(), lab.variable("LAB_DB_NAME")));
  private final MetricsServer prometheus = MetricsServer.start(new FineSubqueries());
  private long nextId = 100_000;

  /** The peer's subqueries step by evaluation_interval, so that is as its own manual sets it. */
  private record FineSubqueries() implements MetricsServer.Kind {
    @Override
    public List<String> prepare(Path directory, String address) throws IOException {
      List<String> command = PrometheusKind.PLAIN.prepare(directory, address);
      Files.writeString(
          directory.resolve("prometheus.yml"),
          "global: {evaluation_interval: 15s}\n",
          StandardOpenOption.APPEND);
      return command;
    }

    @Override
    public String readyPath() {
      return PrometheusKind.PLAIN.readyPath();
    }
  }

  /** Tells whoever waits what the suite is doing. */
  static void progress(String step) {
    System.err.println("   ... " + step);
  }

  MetricsServer prometheus() {
    return prometheus;
  }

  Lab lab() {
    return lab;
  }

  /** One connection to Slurm's database, which can be polled without starting a process. */
  Database database() {
    return database;
  }

  /** A copy of the product that reads the synthetic jobs' metrics. */
  Site install(String name) {
    return lab.install(name).configure(prometheus.url(), JobMix.SAMPLING_PERIOD);
  }

  /** Adds finished jobs to the job table and to Prometheus. */
  JobMix addJobs(int count) {
    if (count > 1) {
      progress("loading " + count + " jobs");
    }
    JobMix workload = JobMix.mixed(lab.cluster(), nextId, count, Instant.now(), nextId);
    nextId += count;
    workload.load(prometheus, GpuForm.LABEL);
    lab.sql(String.join(";\n", workload.inserts()));
    return workload;
  }

  /** Adds one job, and has the epilog of {@code site} store its summary. */
  SyntheticJob addStoredJob(Site site) {
    JobMix workload = addJobs(1);
    site.epilog(workload.jobs().getFirst().id()).checked();
    await("a stored summary", () -> stored(workload) == 1);
    checkSummaries(workload);
    return workload.jobs().getFirst();
  }

  /** One of MariaDB's counters, of every client since the server started. */
  long databaseCounter(String name) {
    return database
        .query("SHOW GLOBAL STATUS WHERE Variable_name = ?", List.of(name), row -> row.getLong(2))
        .getFirst();
  }

  /** How many of the jobs have a comment. */
  int stored(JobMix workload) {
    return overRows(workload, "COUNT(NULLIF(admin_comment, ''))", row -> row.getInt(1)).getFirst();
  }

  double meanCommentLength(JobMix workload) {
    return overRows(workload, "AVG(LENGTH(admin_comment))", row -> row.getDouble(1)).getFirst();
  }

  /** Fails unless each job's comment is its true summary, with no other key. */
  void checkSummaries(JobMix workload) {
    checkSummaries(workload, document -> document);
  }

  /** The same for a site that stores energy too. */
  void checkSummariesBesideEnergy(JobMix workload) {
    checkSummaries(workload, Rig::withoutEnergy);
  }

  private void checkSummaries(JobMix workload, Function<Json.Obj, Json> compared) {
    Map<Long, String> comments =
        overRows(
                workload,
                "id_job, COALESCE(admin_comment, '')",
                row -> Map.entry(row.getLong(1), row.getString(2)))
            .stream()
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    for (SyntheticJob job : workload.jobs()) {
      Optional<String> found =
          Js1.in(comments.getOrDefault(job.id(), ""))
              .filter(js1 -> !js1.isMarker())
              .map(js1 -> JsonWriter.sorted(compared.apply(js1.document())));
      if (!found.equals(Optional.of(JsonWriter.sorted(SummaryJson.write(job.truth()))))) {
        throw new Failure(
            "job " + job.id() + " does not have its true summary, but " + found.orElse("none"));
      }
    }
  }

  /** The lab's environment, and what Slurm tells the epilog of a job. */
  Map<String, String> epilogEnvironment(long id) {
    Map<String, String> environment = new HashMap<>(lab.environment());
    environment.put("SLURM_JOB_ID", Long.toString(id));
    environment.put("SLURM_CLUSTER_NAME", lab.cluster());
    return environment;
  }

  static void await(String what, Callable<Boolean> condition) {
    Awaitility.await(what)
        .atMost(Duration.ofMinutes(2))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .pollInSameThread()
        .until(condition);
  }

  @Override
  public void close() {
    try (lab;
        prometheus) {
      database.close();
    }
  }

  private static Json withoutEnergy(Json.Obj document) {
    Map<String, Json> fields = new HashMap<>(document.fields());
    fields.remove("energy");
    return new Json.Obj(fields);
  }

  private <T> List<T> overRows(JobMix workload, String columns, Database.RowReader<T> reader) {
    return database.query(
        "SELECT " + columns + " FROM " + lab.jobTable() + " WHERE id_job BETWEEN ? AND ?",
        List.of(workload.jobs().getFirst().id(), workload.jobs().getLast().id()),
        reader);
  }
}
