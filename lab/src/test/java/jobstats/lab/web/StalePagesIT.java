package jobstats.lab.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.lab.cluster.Daemon;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a browser shows when something breaks or moves on, on a cluster of its own. */
@Tag("full")
class StalePagesIT {
  private static final Lab LAB = Lab.start();
  private static final MetricsServer PROMETHEUS = MetricsServer.start();
  private static final AtomicLong IDS = new AtomicLong(100_000);
  private static Path carbon;
  private static Site site;
  private static Explorer explorer;
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private Page page;

  @BeforeAll
  static void start() throws IOException {
    carbon =
        Files.writeString(LAB.directory().resolve("carbon.csv"), "time,intensity\nbroken,file\n");
    site =
        LAB.install("stale")
            .configure(PROMETHEUS.url(), JobMix.SAMPLING_PERIOD)
            .set("prometheus.timeout", "4s")
            .set("carbon.csv", carbon)
            .set("energy.cpu_profiles", "[{name: AMD EPYC 9654}]");
    explorer = new Explorer(LAB, site);
  }

  @AfterAll
  static void stop() {

    explorer.close();
    PROMETHEUS.close();
    LAB.close();
  }

  @BeforeEach
  void signIn() {
    page = CHROMIUM.open(explorer.link("root"));
  }

  @Test
  void aPageSaysThatItIsOfflineOrSignedOutAndRecovers() {
    long id = job(true);
    set(id, "time_end = 0, state = 1");
    page.clock().install();
    open("/jobs/" + id);

    explorer.close();
    page.clock().fastForward(31_000);
    assertThat(page.locator("#connection")).containsText("Offline");
    explorer = explorer.restarted();
    assertThat(page.locator("#connection")).containsText("You are signed out");
    Chromium.photograph(page, "signed-out");
    set(id, "time_end = time_start + 600, state = 3");
    page.request().get(explorer.link("root"));

    assertThat(page.locator(".badge")).hasText("Completed");
    assertThat(page.locator("#connection")).isHidden();
  }

  @Test
  void aListIsCountedAgainAndPagedBothWays() {
    addMany(2000);
    open("/jobs?account=many");
    assertThat(page.locator("#pager")).containsText("1–50 of 2,000");
    addMany(100);
    page.reload();
    assertThat(page.locator("#totals").textContent()).containsAnyOf("2,100", "Adding up the jobs");
    assertThat(page.locator("#pager")).containsText("1–50 of 2,100");

    List<String> firsts = new ArrayList<>();
    for (String link : List.of("Older", "Older", "Newer", "Newer")) {
      page.getByText(link).click();
      firsts.add(
          page.locator("#pager span").textContent().replaceFirst("–.*", " ")
              + page.locator("tbody b").first().textContent());
    }
    assertThat(firsts.get(2)).startsWith("Jobs 51 ").isEqualTo(firsts.get(0));
    assertThat(firsts.get(3)).startsWith("Jobs 1 ");
  }

  @Test
  void aWrongDateKeepsTheForm() {
    open("/jobs?from=2026-05-02&to=2026-05-01&name=kept");

    assertThat(page.locator("main [role=alert]")).containsText("must not be after");
    assertThat(page.getByLabel("Name has")).hasValue("kept");
    assertThat(page.getByLabel("From")).hasValue("2026-05-02");
  }

  @Test
  void withoutTheDatabasePagesSayWhyAndComeBack() {
    job(false);
    LAB.stop(Daemon.MARIADB);
    try {
      page.clock().install();
      Awaitility.await()
          .atMost(Duration.ofMinutes(1))
          .pollInSameThread()
          .until(
              () ->
                  page.navigate(explorer.url() + "/usage")
                      .text()
                      .contains("The figures of lab are not current"));
      open("/jobs");
      assertThat(page.locator("h1")).hasText("Not available");
    } finally {
      LAB.start(Daemon.MARIADB);
      LAB.start(Daemon.SLURMDBD);
    }
    assertThat(page.locator("h1")).hasText("My jobs");
  }

  @Test
  void aPrometheusThatHangsLeavesTheLinksAReasonAndARetry() {
    long id = job(true);
    LAB.run("kill", "-STOP", "" + PROMETHEUS.pid()).checked();
    try {
      open("/jobs/" + id);
      assertThat(page.locator("[data-plot=gpu]")).containsText("Loading");
      // A link is answered before the plots have failed.
      assertThat(
              page.evaluate(
                  "fetch('/assets/icon.svg?' + Math.random()).then(() =>"
                      + " document.querySelector('[data-message]').hidden)"))
          .isEqualTo(true);
      assertThat(page.locator("[data-message]")).containsText("no answer within");
    } finally {
      LAB.run("kill", "-CONT", "" + PROMETHEUS.pid()).checked();
    }
    page.getByText("Try again").click();
    assertThat(page.locator("figure:not([hidden]) canvas")).hasCount(6);
  }

  @Test
  void aBrokenCarbonFileAndExpiredSamplesCostOnlyTheirOwnFigures() {
    long id = job(false);
    open("/jobs/" + id);

    assertThat(page.locator(".tiles")).containsText("Energy");
    assertThat(page.locator(".tiles")).not().containsText("CO₂e");
    assertThat(page.locator("#head button:disabled"))
        .hasText("No energy bundle: its samples have expired");
    open("/jobs/" + id + "/bundle");
    assertThat(page.locator("[data-problem]")).containsText("has expired");
    assertThat(explorer.log()).contains(carbon.toString());
  }

  @Test
  void aJobIsFollowedFromTheQueueAndIntoItsNextAttempt() {
    long id = LAB.submit("sleep 600", "--hold", "--requeue");
    page.clock().install();
    page.navigate(site.jobstats("web", "" + id).checked().strip());
    assertThat(page.locator(".badge")).hasText("Pending");
    Chromium.photograph(page, "pending");

    LAB.run("scontrol", "release", "" + id).checked();
    assertThat(page.locator(".badge")).hasText("Running");
    LAB.run("scontrol", "requeue", "" + id).checked();
    LAB.awaitRows(id, "is requeued", rows -> rows.getFirst().ended());
    page.clock().fastForward(31_000);
    page.getByText("Go to its next attempt").click();

    assertThat(page.locator(".badge")).hasText("Pending");
    LAB.run("scancel", "" + id).checked();
    page.clock().fastForward(11_000);
    assertThat(page.locator("h1 + .badge")).hasText("Cancelled");
    assertThat(page.locator("main")).containsText("before it started again");
  }

  @Test
  void theFiguresComeBackWithPrometheus() {
    long id = job(true);
    set(id, "admin_comment = ''");
    LAB.run("kill", "-STOP", "" + PROMETHEUS.pid()).checked();
    try {
      open("/jobs/" + id);
      assertThat(page.locator("#head")).containsText("no summary");

      assertThat(page.locator("[data-message]")).isVisible();

      Chromium.photograph(page, "without-prometheus");
    } finally {
      LAB.run("kill", "-CONT", "" + PROMETHEUS.pid()).checked();
    }
    page.waitForRequest(
        request -> request.url().contains("/jobs/" + id + "?"),
        () -> page.locator("[data-retry]").dispatchEvent("click"));

    assertThat(page.locator("figure:not([hidden]) canvas")).hasCount(6);
    assertThat(page.locator("#nodes")).containsText("s" + id);
    assertThat(page.locator("#head")).not().containsText("no summary");
  }

  @Test
  void aJobThatIsCancelledInTheQueueSaysSoWhileAccountingLags() {
    long id = LAB.submit("true", "--hold");
    LAB.awaitRows(id, "is recorded", rows -> !rows.isEmpty());
    page.clock().install();
    open("/jobs/" + id);
    assertThat(page.locator("h1 + .badge")).hasText("Pending");

    LAB.stop(Daemon.SLURMDBD);
    try {
      LAB.run("scancel", "" + id).checked();
      page.clock().fastForward(11_000);
      assertThat(page.locator("h1 + .badge")).hasText("Cancelled");
      assertThat(page.locator("main")).containsText("accounting has not recorded");
    } finally {
      LAB.start(Daemon.SLURMDBD);
    }
    assertThat(page.locator("main")).containsText("before it started");
    assertThat(page.locator("main")).hasAttribute("data-refresh", "0");
    Chromium.photograph(page, "cancelled");
  }

  @Test
  void aJobThatTheControllerHasForgottenIsNotPending() {
    long id = job(false);
    set(id, "time_start = 0, time_end = 0, state = 0");
    page.clock().install();
    open("/jobs/" + id);
    assertThat(page.locator("h1 + .badge")).hasText("Unknown");
    Chromium.photograph(page, "forgotten");

    set(
        id,
        "time_end = time_submit + 5, state = 4, id_array_job = id_job, id_array_task = 4294967294,"
            + " array_task_str = '0x2E'");
    page.clock().fastForward(11_000);
    assertThat(page.locator("h1 + .badge")).hasText("Cancelled");
    assertThat(page.locator("main")).containsText(id + "_[1-3,5]");
    open("/jobs/" + id + "_5");
    assertThat(page.locator("h1 + .badge")).hasText("Cancelled");
  }

  @Test
  void anArrayHasTheStateOfItsTasks() {
    long id = LAB.submit("sleep 600", "--array=0-5%1", "--job-name=sweep");
    try {
      LAB.awaitRows(id, "has a task that runs", rows -> rows.size() > 1);
      LAB.run("scancel", id + "_3").checked();
      page.clock().install();
      open("/jobs/" + id + "_4");
      assertThat(page.locator("h1 + .badge")).hasText("Pending");
      open("/jobs/" + id + "_3");
      assertThat(page.locator("main")).containsText("ancelled before it started");
      Chromium.photograph(page, "cancelled-task");

      open("/jobs?id=" + id);
      assertThat(page.locator("h1 + .badge")).hasText("Running");
      assertThat(page.locator(".facts")).containsText("1 running, 4 pending");
      assertThat(page.locator("tbody a").first()).hasText(id + "_0");
      Chromium.photograph(page, "array");
    } finally {
      LAB.run("scancel", "" + id).checked();
    }
    assertThat(page.locator("h1 + .badge")).hasText("Cancelled");
    assertThat(page.locator("main")).hasAttribute("data-refresh", "0");
    page.locator("tbody a").first().click();
    page.getByText("All tasks of " + id).click();
    assertThat(page.locator("tbody")).containsText(id + "_[");
  }

  /** Slurm does not record that a task left the range if the rest is cancelled within seconds. */
  @Test
  void aCancelledRangeIsSettledEvenIfAccountingHasMoreTasksInIt() {
    long id = LAB.submit("true", "--array=0-5", "--hold");
    LAB.awaitRows(id, "is recorded", rows -> !rows.isEmpty());
    LAB.run("scancel", id + "_3").checked();
    assertThat(LAB.run("squeue", "-j", "" + id).checked()).contains("_[0-2,4-5]");
    LAB.run("scancel", "" + id).checked();
    LAB.awaitRows(id, "has ended", rows -> rows.getFirst().ended());
    open("/jobs/" + id);

    assertThat(page.locator("h1 + .badge")).hasText("Cancelled");
    assertThat(page.locator("main")).hasAttribute("data-refresh", "0");
  }

  @Test
  void aHeterogeneousJobIsCancelledWithAllItsComponents() {
    long id = LAB.submit("true", "--hold", "-n1", ":", "-n1");
    page.clock().install();
    open("/jobs/" + id);
    assertThat(page.locator(".facts")).containsText("2 pending");
    LAB.run("scancel", "" + id).checked();
    page.clock().fastForward(11_000);
    assertThat(page.locator(".facts")).containsText("2 cancelled");
    open("/jobs/" + id + "%2B1");
    assertThat(page.locator("h1 + .badge")).hasText("Cancelled");
  }

  private void open(String target) {
    page.navigate(explorer.url() + target);
  }

  /** A GPU job that has just ended, with a stored summary. */
  private static long job(boolean withSamples) {
    long id = IDS.incrementAndGet();
    long end = Instant.now().getEpochSecond() - 1;
    SyntheticJob job =
        new SyntheticJob(
            LAB.cluster(), id, end - 600, end, List.of(Host.named("s" + id)), 4, 1, id);
    if (withSamples) {
      JobMix.of(job).loadWithPower(PROMETHEUS, GpuForm.LABEL);
    }
    LAB.sql(JobMix.of(job).inserts().getFirst());
    set(id, "admin_comment = '" + Js1.of(SummaryJson.write(job.truth())) + "'");
    return id;
  }

  private static void addMany(int count) {
    long first = IDS.getAndAdd(count) + 1;
    LAB.sql(
        String.join(";", JobMix.mixed(LAB.cluster(), first, count, Instant.now(), first).inserts())
            + "; UPDATE "
            + LAB.jobTable()
            + " SET account = 'many' WHERE id_job >= "
            + first);
  }

  private static void set(long id, String columns) {
    LAB.sql("UPDATE " + LAB.jobTable() + " SET " + columns + " WHERE id_job = " + id);
  }
}
