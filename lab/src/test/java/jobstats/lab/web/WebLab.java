package jobstats.lab.web;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;

/** The cluster that the web tests share. It runs until the JVM ends. */
final class WebLab {
  static final String OWNER = System.getProperty("user.name");

  /** Users that every Linux host has. */
  static final String OTHER = "daemon";

  static final String MANAGER = "bin";
  static final String ACCOUNT_MANAGER = "sys";

  /** Holds the port of two nodes that are down, and exist only for their GPUs' types. */
  private static final ServerSocket SILENT = silent();

  static final Lab LAB =
      Lab.start(
          Map.of(
              "LAB_SLURM_EXTRA",
              """
              NodeName=v1 NodeAddr=127.0.0.1 Port=%1$d State=DOWN Gres=gpu:v100:8 Features=volta,32gb
              NodeName=h1 NodeAddr=127.0.0.1 Port=%1$d State=DOWN Gres=gpu:h100:4
              """
                  .formatted(SILENT.getLocalPort())),
          List.of());
  static final String OWNER_ID = uid(OWNER);
  private static final Path READER = reader();
  static final MetricsServer PROMETHEUS = MetricsServer.start();
  static final Site SITE =
      site("web")
          .set("prometheus.exporters", "[cgroup, nvidia, nvidia-legacy, dcgm, amd]")
          .set("server.uploads", "{max_size_mb: 1, quota_mb: 2}");
  static final Explorer EXPLORER = new Explorer(LAB, SITE);

  private static final AtomicLong IDS = new AtomicLong(500_000);

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(PROMETHEUS::close));
  }

  private WebLab() {}

  static Site site(String name) {
    return LAB.install(name)
        .configure(PROMETHEUS.url(), JobMix.SAMPLING_PERIOD)
        .set("server.managers", "[" + MANAGER + "]")
        .set("server.account_managers", "{managed: [" + ACCOUNT_MANAGER + "]}")
        .set("server.database_option_file", READER)
        .set("carbon.intensity", 200)
        .set("energy.cpu_profiles", "[{name: AMD EPYC 9654, cores: 96, tdp: 360}]");
  }

  static long nextId() {
    return IDS.incrementAndGet();
  }

  /** A job of the owner's that ended a moment ago, with its samples and its stored summary. */
  static SyntheticJob storedJob() {
    long id = nextId();
    long end = Instant.now().getEpochSecond() - 1;
    SyntheticJob job =
        new SyntheticJob(
            LAB.cluster(),
            id,
            end - 600,
            end,
            List.of(Host.named("a" + id), Host.named("b" + id)),
            4,
            1,
            id);
    JobMix.of(job).loadWithPower(PROMETHEUS, GpuForm.LABEL);
    addRow(job);
    return job;
  }

  /** A job with a stored summary, whose samples Prometheus lacks. */
  static void addRow(SyntheticJob job) {
    addRow(
        job, Map.of("id_user", OWNER_ID, "admin_comment", Js1.of(SummaryJson.write(job.truth()))));
  }

  static void addRow(SyntheticJob job, Map<String, ?> columns) {
    LAB.sql(String.join(";", JobMix.of(job).inserts()) + ";" + update(job.id(), columns));
  }

  static void set(long id, Map<String, ?> columns) {
    LAB.sql(update(id, columns));
  }

  private static String update(long id, Map<String, ?> columns) {
    return "UPDATE %s SET %s WHERE id_job = %d"
        .formatted(
            LAB.jobTable(),
            columns.entrySet().stream()
                .map(
                    column ->
                        "`%s` = CONVERT(x'%s' USING utf8mb4)"
                            .formatted(
                                column.getKey(),
                                HexFormat.of()
                                    .formatHex(
                                        column
                                            .getValue()
                                            .toString()
                                            .getBytes(StandardCharsets.UTF_8))))
                .collect(Collectors.joining(", ")),
            id);
  }

  static String uid(String user) {
    return LAB.run("id", "-u", user).checked().strip();
  }

  /** A small eprofile file, as a user may upload one. */
  static byte[] profile(String jobId, int padding) {
    return ("""
    {"duration(sec)": 4, "dateofrun": "2026/01/05 10:00:00.000000", "from_appli": {"jobid": "%s"},
     "data": {"data": {"eprofile_period(ms)": 1000, "etotal(W)": [40, 95, 120, 60], "ecpu(W)": [30, 80, 100, 50]}}}
    """
                .formatted(jobId)
            + " ".repeat(padding))
        .getBytes(StandardCharsets.UTF_8);
  }

  private static ServerSocket silent() {
    try {
      return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An account with the grants of docs/web.md, and no more. */
  private static Path reader() {
    LAB.sql(
        "CREATE USER web@'127.0.0.1' IDENTIFIED BY 'lab';"
            + Stream.of(LAB.jobTable(), LAB.cluster() + "_step_table", "tres_table", "qos_table")
                .map(table -> "GRANT SELECT ON " + table + " TO web@'127.0.0.1';")
                .collect(Collectors.joining()));
    try {
      return Files.writeString(
          LAB.directory().resolve("web.cnf"),
          "[client]\nhost=127.0.0.1\nport="
              + LAB.variable("LAB_DB_PORT")
              + "\nuser=web\npassword=lab\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
