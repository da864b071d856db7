package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.RemoteWrite;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Slurm as other sites have it: other TRES, another place, and the SLUIDs of 26.05. */
@OwnCluster
class OtherSitesIT {
  private static final String SLUID = "sEKNKTV3WPV500";

  @AutoClose
  private static final Lab LAB =
      Lab.start(
          Map.of(
              "LAB_SLURM_EXTRA",
              "AccountingStorageTRES=gres/gpu,gres/gpu:a100,gres/shard",
              "LAB_GRES_TYPES",
              "gpu,shard"),
          List.of());

  @AutoClose private static final MetricsServer SERVER = MetricsServer.start();
  private static final PastJobs PAST = new PastJobs(LAB, SERVER);
  private static final AtomicInteger SITES = new AtomicInteger();

  @AutoClose
  private final Site site =
      LAB.install("site" + SITES.incrementAndGet())
          .configure(SERVER.url(), JobMix.SAMPLING_PERIOD)
          .set("epilog.start_worker", false);

  @BeforeAll
  static void start() {
    // slurmdbd makes a cluster's tables when the controller registers.
    LAB.awaitEnd(LAB.submit("true"));
  }

  @Test
  void anIdleShardDoesNotLowerTheGpuEfficiencyOfTotals() {
    String shard = LAB.sql("SELECT id FROM tres_table WHERE name = 'shard'").getFirst().getFirst();
    Map.of("1001=1", 100, shard + "=1", 0)
        .forEach(
            (tres, load) -> {
              String summary =
                  "{'nodes':{'n':{'total_time':3600,'cpus':4,'gpu_utilization':{'0':%d}}},'total_time':3600,'gpus':1}"
                      .formatted(load);
              update(
                  PAST.add(1, 1, 1).getFirst(),
                  "`partition` = 'shards', time_start = time_end - 3600, time_submit = time_start, time_eligible = time_start, tres_alloc = '1=4,4=1,%s', admin_comment = '%s'"
                      .formatted(tres, Comments.pack(summary.replace('\'', '"'))));
            });
    Json list = totalOfShards("list");
    Json usage = totalOfShards("usage");

    assertThat(list.at("gpu_efficiency").number()).hasValue(100);
    assertThat(List.of(list.at("gpu_hours"), usage.at("gpu_hours"), usage.at("used_gpu_hours")))
        .allMatch(hours -> hours.number().orElseThrow() == 1);
    assertThat(List.of(list.at("wasted_gpu_hours"), usage.at("wasted_gpu_hours")))
        .allMatch(hours -> hours.number().orElseThrow() == 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"gpu:a100=2|2", "gpu=1,gpu:a100=1|1", "shard=40|1"})
  void sacctAndTheJobTableGiveTheSameGpus(String gres, int gpus) {
    SyntheticJob job = PAST.add(1, 1, gpus).getFirst();
    String tres =
        Stream.of(gres.split(",", -1))
            .map(entry -> entry.split("=", -1))
            .map(
                entry ->
                    LAB.sql("SELECT id FROM tres_table WHERE name = '" + entry[0] + "'")
                            .getFirst()
                            .getFirst()
                        + "="
                        + entry[1])
            .collect(Collectors.joining(","));
    update(job, "tres_alloc = '1=4,4=1," + tres + "'");

    Comments.assertSummarises(throughSacct(job), job);
    Comments.assertSummarises(throughTheJobTable(job), job);
  }

  @Test
  void slurmsCommandsAreFoundThroughBinDirInAnEmptyEnvironment() throws IOException {
    SyntheticJob job = PAST.add(1, 1, 0).getFirst();
    wrapSacct("echo called >\"${0%/*}/calls\"; exec \"$sacct\" \"$@\"");

    Comments.assertSummarises(throughSacct(job), job);
    assertThat(site.tree().resolve("opt/slurm/bin/calls")).exists();
  }

  @Test
  void aFailingSacctShowsItsOwnMessage() throws IOException {
    site.set("slurm.conf", Files.writeString(site.tree().resolve("slurm.conf"), "Nonsense=1\n"));
    Run run = site.jobstats("7", "-j");
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).contains("sacct: error:", "Nonsense");
  }

  @Test
  void anAliasNamesTheCluster() {
    SyntheticJob job = PAST.add(1, 1, 0).getFirst();
    site.set("slurm.cluster_aliases", "{big: " + LAB.cluster() + "}");
    Comments.assertSummarises(
        "JS1:" + site.jobstats(Long.toString(job.id()), "-b", "-c", "big").checked().strip(), job);
  }

  /** The column and sacct's field are made here, as Slurm's source describes them. */
  @Test
  void cgroupsThatAreNamedBySluidAreFound() throws IOException {
    SyntheticJob job = PAST.add(1, 1, 1).getFirst();
    try (RemoteWrite out = SERVER.writer()) {
      out.add(
          "unit_rss_bytes",
          Map.of("cluster", LAB.cluster(), "instance", "p0:9306", "jobid", SLUID),
          new long[] {job.end() * 1000},
          new double[] {5e8});
    }
    site.set(
        "prometheus.custom_exporters",
        "{cgroup: {prefix: unit_, metrics: {memory_used: rss_bytes}}}");
    long bits =
        SLUID
            .chars()
            .skip(1)
            .mapToLong("0123456789ABCDEFGHJKMNPQRSTVWXYZ"::indexOf)
            .reduce(0, (high, digit) -> high << 5 | digit);
    LAB.sql(
        "ALTER TABLE "
            + LAB.jobTable()
            + " ADD COLUMN IF NOT EXISTS sluid BIGINT UNSIGNED NOT NULL DEFAULT 0");
    update(job, "sluid = " + Long.toUnsignedString(bits) + ", wckey = '" + SLUID + "'");
    wrapSacct(
        "[[ $1 != -V ]] || exec echo slurm 26.05.0; exec \"$sacct\" \"${@/OriginalSLUID/WCKey}\"");

    for (String comment : List.of(throughSacct(job), throughTheJobTable(job))) {
      assertThat(Comments.figures(Comments.unpack(comment)))
          .containsEntry("nodes/p0/used_memory", 5e8)
          .containsKey("nodes/p0/gpu_utilization/0");
    }
  }

  private void wrapSacct(String script) throws IOException {
    Path bin = Files.createDirectories(site.tree().resolve("opt/slurm/bin"));
    String real = LAB.run("sh", "-c", "command -v sacct").checked().strip();
    LAB.run(
            List.of("install", "/dev/stdin", bin + "/sacct"),
            LAB.environment(),
            "#!/bin/bash\nsacct=" + real + "\n" + script + "\n")
        .checked();
    site.set("slurm.bin_dir", bin);
  }

  private String throughSacct(SyntheticJob job) {
    return "JS1:" + site.jobstats(Long.toString(job.id()), "-b", "-f").checked().strip();
  }

  private String throughTheJobTable(SyntheticJob job) {
    site.epilog(job.id()).checked();
    site.jobstats("worker").checked();
    return LAB.rows(job.id()).getFirst().comment();
  }

  private static void update(SyntheticJob job, String assignments) {
    LAB.sql("UPDATE " + LAB.jobTable() + " SET " + assignments + " WHERE id_job = " + job.id());
  }

  private Json totalOfShards(String command) {
    Run run = site.jobstats(command, "-a", "-r", "shards", "--by", "partition", "-j");
    return JsonReader.read(run.checked(), command).elements().getFirst();
  }
}
