package jobstats.lab.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static jobstats.lab.web.WebLab.EXPLORER;
import static jobstats.lab.web.WebLab.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.LocatorAssertions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.lab.metrics.RemoteWrite;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The job list, Now and their filters, in the host's Chromium. */
@Tag("full")
class ListsIT {
  private static final long HOUR = 3600;
  private static final String SORTED = "/jobs?account=sorted";

  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private Page page;

  @BeforeAll
  static void start() {
    List<String> names = List.of("md-equilibrate", "align-reads", "cfd-mesh-sweep", "notebook");
    StringJoiner sql = new StringJoiner(";");
    JobMix mix = JobMix.mixed(LAB.cluster(), 800_000, 120, Instant.now(), 5);
    mix.inserts().forEach(sql::add);
    for (SyntheticJob job : mix.jobs()) {
      sql.add(
          "UPDATE %s SET account = 'sorted', id_user = %s, job_name = '%s', admin_comment = '%s' WHERE id_job = %d"
              .formatted(
                  LAB.jobTable(),
                  WebLab.OWNER_ID,
                  names.get((int) (job.id() % names.size())),
                  job.id() % 10 == 0 ? "" : Js1.of(SummaryJson.write(job.truth())),
                  job.id()));
    }
    LAB.sql(sql.toString());
  }

  @AfterAll
  static void stop() {

    LAB.sql("DELETE FROM " + LAB.jobTable() + " WHERE account IN ('sorted', 'institute')");
  }

  @BeforeEach
  void signIn() {
    page = CHROMIUM.open(EXPLORER.link(WebLab.OWNER));
  }

  @AfterEach
  void removeJobs() {
    LAB.sql("DELETE FROM " + LAB.jobTable() + " WHERE `partition` = 'listed'");
  }

  @Test
  void theApiSortsAsTheCommandDoes() {
    Visitor owner = EXPLORER.browserOf(WebLab.OWNER);
    Map.of(
            "wasted_gpu_hours",
            "wasted_gpu_hours",
            "cpu",
            "cpu_percent",
            "elapsed_seconds",
            "seconds")
        .forEach(
            (sort, key) -> {
              for (boolean reverse : List.of(false, true)) {
                List<Json> jobs = allPages(owner, "&sort=" + sort + "&reverse=" + reverse);
                double sign = reverse ? 1 : -1;

                assertThat(jobs).map(job -> job.at("job_id")).hasSize(120).doesNotHaveDuplicates();
                assertThat(jobs)
                    .map(job -> sign * job.at(key).number().orElse(Double.NaN))
                    .as(sort)
                    .isSorted();
              }
            });
    assertThat(owner.get("/api/v1/jobs?sort=wasted_gpu_hour").text())
        .contains("Did you mean wasted_gpu_hours?");
  }

  @Test
  void theListIsSortedFilteredAndPagedByKeyboard() {
    open(SORTED);
    assertThat(page.locator("#pager")).containsText("1–50 of 120, by end time, latest first");
    Chromium.photograph(page, "list");
    page.reload();
    List.of("Tab", "Enter", "Tab", "Enter", "Tab", "Enter").forEach(page.keyboard()::press);
    assertThat(page.locator("#pager")).containsText("51–100");
    assertThat(page.locator("#pager [rel=next]")).isFocused();
    page.keyboard().press("Enter");
    assertThat(page.locator("#pager")).containsText("101–120");
    assertThat(page.locator("#pager")).isFocused();

    Locator heading = page.locator("thead").getByText("GPU-hours wasted");
    page.evaluate("scrollTo(0, 120)");
    heading.click();
    assertThat(page.locator("[aria-sort=descending]")).hasText("GPU-hours wasted");
    assertThat(heading).isFocused();
    assertThat((Integer) page.evaluate("Math.round(scrollY)")).isBetween(100, 140);
    String worst =
        allPages(EXPLORER.browserOf(WebLab.OWNER), "").stream()
            .max(Comparator.comparing(job -> job.at("wasted_gpu_hours").number().orElse(0)))
            .flatMap(job -> job.at("job_id").text())
            .orElseThrow();
    assertThat(page.locator("tbody b").first()).hasText(worst);
    page.getByText("More jobs").click();
    assertThat(page.locator("#pager")).containsText("51–100 of 120, by GPU-hours wasted");
    assertThat(page.locator("#pager [rel=next]")).isInViewport();
    page.getByText("Previous").click();
    assertThat(page.locator("tbody b").first()).hasText(worst);
    Chromium.photograph(page, "list-sorted");

    heading.click();
    page.getByLabel("Name has").fill("notebook");
    page.keyboard().press("Enter");
    assertThat(page.locator("#pager"))
        .containsText("1–30 of 30, by GPU-hours wasted, lowest first");
    assertThat(page.getByLabel("Name has")).isFocused();

    open(SORTED + "&sort=wasted_gpu_hours&reverse=1");
    assertThat(page.locator("[data-label='GPU-hours wasted']").first()).not().isEmpty();
    open(SORTED + "&sort=gpus&reverse=1");
    assertThat(page.locator("[data-label='GPUs']").first()).not().isEmpty();
  }

  @Test
  void filteringKeepsWhatTheFormHasNoFieldFor() {
    open("/usage?by=partition&sort=core_hours");
    page.getByLabel("Partition", new Page.GetByLabelOptions().setExact(true)).fill("main");
    page.keyboard().press("Enter");
    assertThat(page).hasURL(Pattern.compile("partition=main.*by=partition&sort=core_hours"));

    open("/jobs?state=FAILED,TIMEOUT&sort=wait_seconds");
    page.locator(".filters button").click();
    assertThat(page).hasURL(Pattern.compile("from=.*state=FAILED%2CTIMEOUT.*sort=wait_seconds"));
  }

  @Test
  void aPhoneShowsTheFiltersThatAreOnAndThenTheTotals() {
    page.setViewportSize(375, 667);
    open(SORTED + "&name=align");

    assertThat(page.locator(".chip")).hasText(new String[] {"Account sorted", "Name has align"});
    assertThat(page.locator("#totals .tile").last()).isInViewport();
    assertThat(page.locator("tbody tr").first()).isInViewport();
    page.getByLabel("Filters").check();
    page.getByLabel("Sort by").selectOption("wasted_core_hours");
    page.locator(".filters button").click();
    assertThat(page.locator("[data-label='Core-hours wasted']").first()).isVisible();
    page.locator(".chip").last().click();
    assertThat(page.locator("#pager")).containsText("of 120, by Core-hours wasted");
  }

  @Test
  void nowBeginsWithAllForWhichTheViewerAnswers() {
    long even = running(WebLab.OTHER, "managed", HOUR, HOUR);
    long staggered = running(WebLab.OWNER, "managed", 240, 3 * HOUR);
    long elsewhere = running(WebLab.ACCOUNT_MANAGER, "chem", 0, 0);

    page.navigate(EXPLORER.link(WebLab.MANAGER));
    open("/top?partition=listed");
    assertThat(page.locator("h1")).hasText("All running jobs");
    assertRows(staggered, even, elsewhere);
    assertThat(page.locator(".badge").first())
        .hasText(Pattern.compile("2 idle, the longest for 0(2:59|3:00)"));
    Chromium.photograph(page, "now");
    assertThat(page.request().get(EXPLORER.url() + "/api/v1/top").text()).contains("\"jobs\":[]");
    page.getByText("Mine").click();
    assertThat(page.locator("h1")).hasText("My running jobs");
    assertThat(page.locator("#running")).containsText("No running job matches");
    Chromium.photograph(page, "now-empty");

    page.navigate(EXPLORER.link(WebLab.ACCOUNT_MANAGER));
    open("/top?partition=listed");
    assertThat(page.locator("h1")).containsText("Running jobs in managed");
    assertRows(staggered, even);
    page.getByText("Mine").click();
    assertRows(elsewhere);
    open("/jobs?partition=listed&user=*");
    assertThat(page.locator("h1")).containsText("Jobs in managed");
    assertThat(page.locator("#totals .figure").first()).hasText("2");
    assertThat(page.locator("tbody")).containsText("2 idle, the longest for");
    Chromium.photograph(page, "list-running");
  }

  @Test
  void anAccountOnAPageHasAllItsJobsAndThoseOfItsSubAccounts() {
    LAB.run("sacctmgr", "-i", "add", "account", "faculty").checked();
    LAB.run("sacctmgr", "-i", "add", "account", "institute", "parent=faculty").checked();
    long above = running(WebLab.OTHER, "faculty", HOUR);
    long below = running(WebLab.OWNER, "institute", 0);
    TroubledJobs.workflow(WebLab.OWNER, "institute");
    page.navigate(EXPLORER.link(WebLab.MANAGER));
    open("/top?account=faculty");
    soon().until(() -> page.reload().text().contains("with sub-accounts"));
    assertRows(above, below);

    open("/jobs?account=faculty&partition=listed");
    assertThat(page.locator("h1")).hasText("Jobs in faculty, with sub-accounts");
    assertThat(page.locator("tbody tr")).hasCount(2);
    Chromium.photograph(page, "list-account");
    page.getByLabel("Sub-accounts").selectOption("1");
    page.locator(".filters button").click();
    assertThat(page.locator("h1")).hasText("Jobs in faculty, without sub-accounts");
    assertRows(above);
    open("/jobs?account=faculty&user=" + WebLab.MANAGER);
    assertThat(page.locator("h1")).hasText("My jobs in faculty, with sub-accounts");
    assertThat(page.request().get(EXPLORER.url() + "/api/v1/jobs?user=*&account=faculty").text())
        .contains("train-faculty")
        .doesNotContain("train-institute");

    open("/workflows?account=faculty&" + TroubledJobs.DAYS);
    assertThat(page.getByLabel("Tasks")).containsText("ALIGN_BWA");
    assertThat(page.waitForDownload(() -> page.getByText("Download config.yaml").click()).path())
        .content()
        .contains("sort_reads:mem_mb=");
  }

  @Test
  void gpusWithoutReadingsAreNotTakenForBusy() {
    running(WebLab.OWNER, "busy", 0);
    // Prometheus has no series under the new id.
    WebLab.set(running(WebLab.OWNER, "unread", 0), Map.of("id_job", WebLab.nextId()));

    open("/top?partition=listed&idle_minutes=60");
    assertThat(page.locator("#running"))
        .containsText("cannot tell which GPUs are idle in 1 running job");
    open("/top?account=busy&idle_minutes=60");
    assertThat(page.locator("#running")).containsText("No running job matches");
  }

  @Test
  void aManagersPhoneHasOneRowOfLinksAndTheIdleHours() {
    running(WebLab.OWNER, "phoned", HOUR, HOUR);
    page.navigate(EXPLORER.link(WebLab.MANAGER));
    open("/top?partition=listed");
    for (int width : List.of(320, 375)) {
      page.setViewportSize(width, 667);
      Locator links = page.locator("header nav a");
      assertThat(links.last().boundingBox().y).isEqualTo(links.first().boundingBox().y);
      assertThat(links.last())
          .isInViewport(new LocatorAssertions.IsInViewportOptions().setRatio(0.9));
    }
    assertThat(page.locator("[data-label='Idle GPU-hours']")).isVisible();
    assertThat(page.getByLabel("Filters")).hasCSS("opacity", "0");
    Chromium.photograph(page, "now-manager");
  }

  @Test
  void whilePrometheusStallsFiguresShowTheirAge() {
    running(WebLab.OWNER, "stalled", HOUR, HOUR);
    for (String path : List.of("/top", "/jobs")) {
      open(path + "?partition=listed");
      assertThat(page.locator("tbody")).containsText("2 idle for");
      LAB.run("kill", "-STOP", "" + WebLab.PROMETHEUS.pid()).checked();
      try {
        soon().until(() -> page.reload().text().contains("Reading them again"));
        assertThat(page.locator("[data-age]")).containsText(Pattern.compile("read 00:00:\\d+ ago"));
        if (path.equals("/top")) {
          assertThat(page.request().get(EXPLORER.url() + "/api/v1/top?partition=listed").text())
              .contains("\"measuring\":true", "\"age_seconds\":");
          Chromium.photograph(page, "now-stalled");
        }
      } finally {
        LAB.run("kill", "-CONT", "" + WebLab.PROMETHEUS.pid()).checked();
      }
      assertThat(page.locator("[data-age]")).hasCount(0);
    }
  }

  @Test
  void aMistypedNameIsUnknownAndADepartedUserIsFound() {
    open("/jobs?partition=mian");
    assertThat(page.locator("[data-unknown]")).containsText("no partition");
    Chromium.photograph(page, "list-empty");
    page.navigate(EXPLORER.link(WebLab.MANAGER));
    for (String path : List.of("/top", "/workflows", "/usage", "/jobs")) {
      open(path + "?user=deamon");
      assertThat(page.getByText(Pattern.compile("There is no user .deamon"))).hasCount(1);
      assertThat(page.locator("h1")).containsText("deamon");
    }
    assertThat(page.locator(".whose")).containsText("All users");
    Chromium.photograph(page, "list-refused");
    open("/jobs?user=*&account=rooot");
    assertThat(page.locator("[data-unknown]")).containsText("Did you mean root?");

    long id = running(WebLab.OWNER, "left", 0, 0);
    WebLab.set(id, Map.of("id_user", 54_321, "id_assoc", 54_321));
    String table = LAB.cluster() + "_assoc_table";
    LAB.sql(
        """
        SET sql_mode = '';
        INSERT INTO %1$s (id_assoc, user, acct, deleted) VALUES (54321, 'departed', 'left', 1);
        GRANT SELECT ON %1$s TO web@'127.0.0.1'
        """
            .formatted(table));
    try {
      open("/jobs?user=departed");
      assertRows(id);
      page.navigate(EXPLORER.link(WebLab.OTHER));
      open("/jobs?user=departed");
      assertThat(page.locator("[data-unknown]")).containsText("no user");
    } finally {
      LAB.sql(
          "DELETE FROM %1$s WHERE id_assoc = 54321; REVOKE SELECT ON %1$s FROM web@'127.0.0.1'"
              .formatted(table));
    }
  }

  private void open(String target) {
    page.navigate(EXPLORER.url() + target);
  }

  private void assertRows(long... ids) {
    assertThat(page.locator("tbody b"))
        .hasText(LongStream.of(ids).mapToObj(Long::toString).toArray(String[]::new));
  }

  private static ConditionFactory soon() {
    return Awaitility.await().atMost(Duration.ofMinutes(1)).pollInSameThread();
  }

  private static List<Json> allPages(Visitor visitor, String order) {
    List<Json> jobs = new ArrayList<>();
    for (Optional<String> next = Optional.of(""); next.isPresent(); ) {
      String target = "/api/v1" + SORTED + order + "&after=" + next.get();
      Json answer =
          soon()
              .until(() -> visitor.ok(target).json(), one -> one.at("measuring") != Json.Word.TRUE);
      jobs.addAll(answer.at("jobs").elements());
      next = answer.at("next").text();
    }
    return jobs;
  }

  /** A job that has run for five hours, with a GPU that has been idle for each of these times. */
  private static long running(String user, String account, long... idleSeconds) {
    long id = WebLab.nextId();
    long now = Instant.now().getEpochSecond();
    long start = now - 5 * HOUR;
    List<Host> hosts = List.of(Host.named("l" + id));
    WebLab.addRow(
        new SyntheticJob(LAB.cluster(), id, start, now, hosts, 8, idleSeconds.length, id),
        Map.of(
            "id_user",
            WebLab.uid(user),
            "account",
            account,
            "partition",
            "listed",
            "job_name",
            "train-" + account,
            "timelimit",
            600,
            "time_end",
            0,
            "state",
            1));
    // They reach into the next minutes, and so stay fresh through a test.
    long[] times = LongStream.rangeClosed(0, 610).map(i -> (start + 30 * i) * 1000).toArray();
    try (RemoteWrite out = WebLab.PROMETHEUS.writer()) {
      for (int gpu = 0; gpu < idleSeconds.length; gpu++) {
        long stop = idleSeconds[gpu] == 0 ? Long.MAX_VALUE : (now - idleSeconds[gpu]) * 1000;
        out.add(
            "nvidia_gpu_duty_cycle",
            Map.of(
                "cluster", LAB.cluster(),
                "instance", "l" + id + ":9445",
                "jobid", "" + id,
                "minor_number", "" + gpu),
            times,
            LongStream.of(times).mapToDouble(time -> time < stop ? 85 : 0).toArray());
      }
    }
    return id;
  }
}
