package jobstats.lab.web;

import static jobstats.lab.web.WebLab.LAB;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.series.NodeMetric;
import jobstats.core.summary.Activity;
import jobstats.core.summary.Channel;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Traffic;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.NodeMonthRows;
import jobstats.lab.metrics.RemoteWrite;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.SyntheticJob;

/**
 * Made jobs that died, were slow or asked for too much. Those of the past lie before any usual
 * period.
 */
final class TroubledJobs {
  private static final long DAY = 86_400;

  @SuppressWarnings("TimeInStaticInitializer") // All tests of a run share these days.
  private static final long PAST = Instant.now().getEpochSecond() - 75 * DAY;

  private static final double GIB = 1 << 30;

  /** The arguments for the days of the past jobs. */
  static final String DAYS = "from=" + day(PAST - DAY) + "&to=" + day(PAST + 31 * DAY);

  /** Its name is a user's text. */
  static final String STEP = "<i>solve";

  private static boolean hasNodeMonth;

  /**
   * A run of the owner's that took twice as long as five before it, beside another user's job.
   *
   * @param unmanaged the one earlier run that is not of the account {@code managed}
   */
  record SlowRun(long id, long unmanaged, long neighbour) {}

  private TroubledJobs() {}

  /** A COMPLETED job whose step 1 crashed. Its nodes had a second job from half-time on. */
  static SyntheticJob crashed() {
    SyntheticJob job = WebLab.storedJob();
    Summary truth = job.truth();
    Activity activity =
        new Activity(
            Activity.busiest(Map.of("solver", 3.1, "python3", 0.4)),
            OptionalDouble.of(3.6),
            Map.of(
                Channel.LUSTRE,
                new Traffic(9 * GIB, 2 * GIB, 48_000),
                Channel.INFINIBAND,
                new Traffic(30 * GIB, 30 * GIB, 0)),
            OptionalDouble.of(0.5));
    Summary summary =
        new Summary(
            truth.nodes(),
            truth.seconds(),
            0,
            truth.gpus(),
            truth.seen(),
            Map.of(),
            truth.idle(),
            activity);
    WebLab.set(
        job.id(),
        Map.of("job_name", "cfd" + job.id(), "admin_comment", Js1.of(SummaryJson.write(summary))));
    addStep(job, -5, "batch", 0);
    addStep(job, 0, "mesh", 0);
    addStep(job, 1, STEP, 11);
    addTraffic(job);
    return job;
  }

  /** {@code signal} is 0 for a step that ended well. */
  static void addStep(SyntheticJob job, int number, String name, int signal) {
    LAB.sql(
        """
        SET sql_mode = '';
        INSERT INTO %s_step_table (job_db_inx, id_step, step_het_comp, step_name, nodes_alloc, state, exit_code, time_start,
          time_end, user_sec, tres_usage_in_tot, tres_usage_out_tot)
        SELECT job_db_inx, %d, 4294967294, '%s', 1, %d, %d, %d, %d, 900, '2=3000000000,6=800000000', '6=200000000'
        FROM %s WHERE id_job = %d
        """
            .formatted(
                LAB.cluster(),
                number,
                name,
                signal == 0 ? 3 : 5,
                signal,
                job.start() + 10 + number,
                job.end() - 60,
                LAB.jobTable(),
                job.id()));
  }

  static SlowRun slowRun() {
    String name = "relax" + WebLab.nextId();
    long unmanaged = past(0, 3600, name + "a", Map.of("job_name", name, "account", "own"));
    Map<String, Object> managed = Map.of("job_name", name, "account", "managed");
    for (int day = 1; day < 5; day++) {
      past(day, 3600 + 20 * day, name + "a", managed);
    }
    return new SlowRun(
        past(5, 7200, name + "b", managed),
        unmanaged,
        past(5, 7200, name + "b", Map.of("id_user", WebLab.uid(WebLab.OTHER))));
  }

  /**
   * Ten tasks each of a Nextflow process and a Snakemake rule, which used a sliver of their memory
   * and time. Returns the last of the process's.
   */
  static long workflow(String user, String account) {
    long last = 0;
    String uid = WebLab.uid(user);
    for (int i = 0; i < 10; i++) {
      for (String name :
          List.of("snakejob.sort_reads." + i + ".sh", "nf-ALIGN_BWA_(sample" + i + ")")) {
        last =
            past(
                10 + i,
                1800,
                "wf",
                Map.of(
                    "job_name",
                    name,
                    "id_user",
                    uid,
                    "account",
                    account,
                    "timelimit",
                    1440,
                    "submit_line",
                    name.startsWith("nf-")
                        ? "sbatch .command.run"
                        : "sbatch /w/.snakemake/tmp.a/" + name));
      }
    }
    return last;
  }

  static synchronized void nodeMonth() {
    if (!hasNodeMonth) {
      NodeMonthRows.add(LAB, 900_000, 8000, PAST);
      hasNodeMonth = true;
    }
  }

  private static long past(int day, long seconds, String node, Map<String, ?> columns) {
    long id = WebLab.nextId();
    long start = PAST + day * DAY;
    SyntheticJob job =
        new SyntheticJob(
            LAB.cluster(), id, start, start + seconds, List.of(Host.named(node)), 4, 0, 1);
    NodeUsage used =
        new NodeUsage(
            job.job().allocation().memory(),
            OptionalDouble.of(GIB),
            OptionalDouble.of(3.8 * (double) Math.min(seconds, 3600)),
            OptionalDouble.of(4),
            Map.of());
    Map<String, Object> all =
        new HashMap<>(
            Map.of(
                "id_user",
                WebLab.OWNER_ID,
                "admin_comment",
                Js1.of(
                    SummaryJson.write(new Summary(Map.of(node, used), seconds, 0, 0, Seen.ALL)))));
    all.putAll(columns);
    WebLab.addRow(job, all);
    return id;
  }

  private static void addTraffic(SyntheticJob job) {
    long[] times = LongStream.rangeClosed(0, 20).map(i -> (job.start() + 30 * i) * 1000).toArray();
    try (RemoteWrite out = WebLab.PROMETHEUS.writer()) {
      for (Host host : job.hosts()) {
        Map<String, String> node =
            Map.of("cluster", LAB.cluster(), "instance", host.name() + ":9306");
        out.add(
            NodeMetric.NODE_JOBS,
            node,
            times,
            IntStream.range(0, times.length).mapToDouble(i -> i <= 10 ? 1 : 2).toArray());
        Map<String, String> own = new HashMap<>(node);
        own.put(NodeMetric.JOB_LABEL, Long.toString(job.id()));
        out.add(
            NodeMetric.WATCHED.metric(),
            own,
            times,
            IntStream.range(0, times.length).mapToDouble(i -> 30.0 * i).toArray());
        for (Channel channel : List.of(Channel.LUSTRE, Channel.INFINIBAND)) {
          Map<String, String> labels = new HashMap<>(node);
          labels.put(NodeMetric.CHANNEL_LABEL, channel.key());
          out.add(NodeMetric.NODE_READ, labels, times, counter(times.length, GIB));
          out.add(NodeMetric.NODE_WRITTEN, labels, times, counter(times.length, GIB / 4));
          if (!channel.isNetwork()) {
            out.add(
                NodeMetric.NODE_METADATA_OPERATIONS, labels, times, counter(times.length, 4800));
          }
        }
      }
    }
  }

  private static double[] counter(int samples, double most) {
    double[] values =
        new SplittableRandom(Math.round(most)).doubles(samples, most / 3, most).toArray();
    Arrays.parallelPrefix(values, Double::sum);
    return values;
  }

  private static LocalDate day(long second) {
    return LocalDate.ofInstant(Instant.ofEpochSecond(second), Lab.ZONE);
  }
}
