package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import jobstats.lab.cluster.JobRow;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.MonitoredLab;
import jobstats.lab.cluster.Site;
import jobstats.lab.cluster.TaskEpilog;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Real jobs have the same right figures in the report, the list, mail, the banner, the API, the
 * explorer and usage. It has its own cluster, as the banner changes slurm.conf.
 */
@Execution(ExecutionMode.CONCURRENT)
class RealJobsIT {
  private static final MonitoredLab CLUSTER = MonitoredLab.start();
  private static final Lab LAB = CLUSTER.lab();
  private static final Site SITE =
      CLUSTER.install("real").set("carbon.intensity", 200).set("energy.pue", 1.5).asEpilog();
  private static final int CPU_SECONDS = 20;

  /** Counts its own CPU time, so that a busy machine changes only its run time. */
  private static final String WORK =
      "exec bash -c 'until read -ra stat </proc/$$/stat && ((stat[13] + stat[14] >= %d)); do :; done'"
          .formatted(100 * CPU_SECONDS);

  private static Surfaces surfaces;

  @BeforeAll
  static void turnOn() throws IOException {
    TaskEpilog.install(LAB, SITE);
    surfaces = new Surfaces(LAB, SITE);
  }

  @AfterAll
  static void stop() {
    surfaces.close();
    CLUSTER.prometheus().close();
    LAB.close();
  }

  @Test
  void aSuspendedJob() throws IOException, InterruptedException {
    long id = submit(WORK);
    LAB.awaitStart(id);
    control("suspend", id);
    Thread.sleep(Duration.ofSeconds(30));
    control("resume", id);

    assertTrueEverywhere(id);
    assertThat(SITE.jobstats("" + id).checked()).containsPattern("Suspended: 00:00:[34]\\d");
  }

  @Test
  void aRequeuedJob() throws IOException {
    long id = submit("[ -n \"$SLURM_RESTART_COUNT\" ] || sleep 600; " + WORK);
    JobRow first = LAB.awaitStart(id);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> Instant.now().getEpochSecond() > first.start() + 10);
    control("requeue", id);
    // Slurm would hold it back for two minutes.
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofSeconds(2))
        .until(
            () -> {
              LAB.run("scontrol", "update", "jobid=" + id, "starttime=now");
              return LAB.rows(id).stream().filter(row -> row.start() > 0).count() == 2;
            });

    assertTrueEverywhere(id);
    assertThat(SITE.jobstats("" + id).checked()).contains("Earlier Attempts", "REQUEUED");
    assertThat(SITE.jobstats("list", "--jobs", "" + id).err()).contains("1 earlier attempt");
  }

  private static void assertTrueEverywhere(long id) throws IOException {
    LAB.awaitComments(id);
    Map<String, String> report = surfaces.agreedOn(id);
    Map<String, String> banner = Surfaces.ofBanner(Files.readString(output(id)));
    long elapsed =
        Long.parseLong(
            LAB.run("sacct", "-nXP", "-j", "" + id, "-o", "elapsedraw").checked().strip());

    assertThat(report).contains(entry("seconds", "" + elapsed), entry("incomplete", "false"));
    // The banner is written while the job still runs, a moment before its end.
    assertThat(number(banner, "seconds")).isCloseTo((double) elapsed, within(3.0));
    for (Map<String, String> surface : List.of(report, banner)) {
      // It has a core's two threads, and keeps one busy. Slurm lets a job run on for 2 s after it
      // counts it as suspended.
      assertThat(number(surface, "cpu"))
          .as("%s", surface)
          .isCloseTo(50.0 * CPU_SECONDS / (double) elapsed, within(7.5));
      assertThat(number(surface, "gpu")).as("%s", surface).isBetween(55.0, 85.0);
    }
    for (String name : List.of("memory", "energy", "carbon")) {
      assertThat(number(banner, name))
          .as(name)
          .isCloseTo(number(report, name), within(0.15 * number(report, name)));
    }
  }

  private static long submit(String script) {
    return LAB.submit(
        script,
        "--output=" + LAB.directory() + "/%j.out",
        "--gres=gpu:1",
        "--mem=100M",
        "--requeue");
  }

  private static Path output(long id) {
    return LAB.directory().resolve(id + ".out");
  }

  private static void control(String action, long id) {
    LAB.run("scontrol", action, "" + id).checked();
  }

  private static double number(Map<String, String> figures, String name) {
    assertThat(figures).containsKey(name);
    return Double.parseDouble(figures.get(name));
  }
}
