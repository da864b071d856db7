package jobstats.lab.e2e;

import static jobstats.lab.e2e.Comments.json;
import static jobstats.lab.e2e.SharedLab.lab;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.Fault;
import jobstats.lab.metrics.FaultyServer;
import jobstats.lab.metrics.MetricsServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A plain user with no configuration. Each test holds the default port of Prometheus itself. */
@ResourceLock("port 9090")
class TrialIT {
  private static final int DEFAULT_PORT = 9090;
  private static final long DAY = 86_400;
  private static final String USER = "nobody";
  private static final String NOTE = "exact figures would add";

  @AutoClose private final Site site = lab().install("trial" + SharedLab.pastIds(1));

  @Test
  void worksFromSlurmsCountsBesideAPrometheusThatKnowsNoJobs() {
    String name = "trial" + SharedLab.pastIds(1);
    long real = submit("--mem=1G", "--wrap=head -c 100M /dev/zero | tail | sleep 3");
    for (int day = 1; day <= 4; day++) {
      run(name, day);
    }
    try (MetricsServer empty = MetricsServer.start();
        FaultyServer port = FaultyServer.proxying(empty.url(), DEFAULT_PORT)) {
      Json usage = line(json(noted("usage -j --by name")), name);
      Json advice = json(noted("advise -j -J " + name));
      assertThat(port.queries()).isZero();
      lab().awaitEnd(real);
      Json counts = json(noted(real + " -j")).at("slurm_counts");
      Run check = jobstats("check");

      assertThat(usage.at("wasted_core_hours").number()).hasValue(12);
      assertThat(usage.at("slurm_counted_core_hours").number()).hasValue(16);
      assertThat(advice.at("slurm_counted_runs").number()).hasValue(4);
      assertThat(advice.at("sbatch").elements()).contains(Json.of("--mem=3G"));
      assertThat(counts.at("used_memory").number().orElseThrow()).isBetween(1e8, 3e8);
      assertThat(check.checked())
          .contains("a working trial", "jobstats setup", "only your own jobs")
          .doesNotContain("fault ", "9090");
    }
  }

  @Test
  @Tag("full")
  void everyCommandAnswersBesideAServerThatHangs() {
    String name = "trial" + SharedLab.pastIds(1);
    run(name, 2);
    long id = run(name, 1).id;
    long array = submit("--array=1-2", "--wrap=sleep 2");
    long waiting = submit("--hold", "--wrap=true");
    lab().awaitEnd(array);
    long running = submit("--wrap=sleep 300");
    lab().awaitStart(running);
    try (FaultyServer port = FaultyServer.proxying(SharedLab.prometheus().url(), DEFAULT_PORT)) {
      port.fail(Fault.HANG);

      assertThat(noted(id + " --timeline"))
          .containsPattern("CPU utilization .* 25%]")
          .doesNotContain("Prometheus");
      assertThat(port.queries()).isOne();
      assertThat(noted("" + array)).contains("from Slurm's own counts");
      assertThat(noted("" + running)).contains("once it has ended");
      assertThat(jobstats("" + waiting).checked()).contains("PENDING");
      assertThat(noted("list --name " + name)).contains("25%", "slurm");
      assertThat(noted("usage")).contains("By-Slurm");
      assertThat(noted("usage --format csv")).doesNotContain("slurm_counted");
      assertThat(noted("usage --format html")).containsOnlyOnce(NOTE);
      assertThat(noted("advise --backtest --name " + name)).contains("Memory: of 1 job advised");
      assertThat(noted("compare " + id)).isNotEmpty();
      assertThat(noted("energy " + id)).isNotEmpty();
      assertThat(jobstats("check").checked()).contains("a working trial");
    } finally {
      lab().run("scancel", "" + waiting, "" + running).checked();
    }
  }

  @Test
  @Tag("full")
  void aSiteThatReliesOnTheDefaultUrlKeepsItsExactFigures() {
    long id = run("exact", 1).cgroup(1, 4, t -> 3.0 * t, _ -> MadeJob.GB).id;
    try (FaultyServer _ = FaultyServer.proxying(SharedLab.prometheus().url(), DEFAULT_PORT)) {
      Run bare = jobstats("" + id);
      site.set("usage.currency", "EUR");

      for (Run report : List.of(bare, jobstats("" + id))) {
        assertThat(report.checked()).containsPattern("CPU utilization .* 75%]");
        assertThat(report.err()).isEmpty();
      }
    }
  }

  @Test
  @Tag("full")
  void realJobsWhoseCountsLackWorkAreUnknown() {
    long killed =
        submit("--wrap=timeout 3 sha1sum /dev/zero & (sleep 4; scancel $SLURM_JOB_ID) & sleep 60");
    long beside = submit("--nodes=2", "--wrap=srun hostname; sleep 8");
    LongStream.of(killed, beside).forEach(lab()::awaitEnd);
    try (FaultyServer port = FaultyServer.proxying(SharedLab.prometheus().url(), DEFAULT_PORT)) {
      port.fail(Fault.HTML);

      assertThat(json(noted(beside + " -j")).at("slurm_counts").at("used_memory").number())
          .isEmpty();
      assertThat(json(noted(beside + " -j")).at("slurm_counts").at("total_time").number())
          .isEmpty();
      assertThat(noted("" + killed)).containsIgnoringWhitespaces("Its CPU time is not known");
    }
  }

  @Test
  @Tag("full")
  void olderJobsCountAtAnInstalledSiteInSacctAndInTheIndex() throws IOException {
    String name = "trial" + SharedLab.pastIds(1);
    run(name, 1);
    SharedLab.set(run(name, 2).id, "admin_comment", "JS1:None");
    long summarised = run(name, 3).cgroup(1, 4, t -> 4.0 * t, _ -> MadeJob.GB).id;
    try (Site installed = SharedLab.siteForPastJobs()) {
      String summary = installed.jobstats("" + summarised, "-b").checked().strip();
      SharedLab.set(summarised, "admin_comment", "JS1:" + summary);
      Json direct =
          line(json(installed.jobstats("usage", "-a", "-j", "--by=name").checked()), name);

      assertThat(direct.at("seen_core_hours").number()).hasValue(12);
      assertThat(direct.at("slurm_counted_core_hours").number()).hasValue(8);
      try (Surfaces _ = new Surfaces(lab(), installed)) {
        SharedLab.soon()
            .untilAsserted(
                () -> {
                  Run indexed = installed.jobstats("usage", "-a", "-j", "--by=name");
                  assertThat(indexed.err()).doesNotContain("asking sacct").contains(NOTE);
                  Json own = line(json(indexed.checked()), name);
                  for (String key : List.of("wasted_core_hours", "slurm_counted_core_hours")) {
                    assertThat(own.at(key)).isEqualTo(direct.at(key));
                  }
                });
      }
    }
  }

  /** An hour on one of four cores, with a tenth of its memory. */
  private static MadeJob run(String name, int daysAgo) {
    return MadeJob.endedAgo(daysAgo * DAY, 3600)
        .ownedBy(USER, "materials")
        .with("job_name", name)
        .insert()
        .step(0, 0, 3600, 3600, 1, 1600.0 * (1 << 20));
  }

  private static long submit(String... options) {
    String[] sbatch = {
      "sbatch", "--parsable", "--chdir=/tmp", "--output=/dev/null", "--acctg-freq=task=1"
    };
    return Long.parseLong(
        asUser(Stream.concat(Stream.of(sbatch), Stream.of(options))).checked().strip());
  }

  /** The output of a command that says once what it rests on, and nothing of Prometheus. */
  private String noted(String words) {
    Run run = jobstats(words);
    assertThat(run.err()).containsOnlyOnce(NOTE).doesNotContain("Prometheus");
    return run.checked();
  }

  private Run jobstats(String words) {
    return asUser(
        Stream.concat(Stream.of(site.bin("jobstats").toString()), Stream.of(words.split(" ", -1))));
  }

  private static Json line(Json usage, String name) {
    return usage.elements().stream()
        .filter(one -> one.at("name").equals(Json.of(name)))
        .findAny()
        .orElseThrow();
  }

  private static Run asUser(Stream<String> command) {
    return lab()
        .run(
            Stream.concat(
                    Stream.of("setpriv", "--reuid=" + USER, "--regid=nogroup", "--clear-groups"),
                    command)
                .toList(),
            Map.of("SLURM_CONF", lab().variable("SLURM_CONF"), "PATH", "/usr/bin:/bin"),
            "");
  }
}
