package jobstats.lab.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static jobstats.lab.web.WebLab.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jobstats.core.js1.Js1;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.lab.cluster.Executable;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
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

/** The pages of usage, as a PI and their group meet them. Its jobs are of a month long past. */
@Tag("full")
class UsagePagesIT {
  private static final String PI = "games";
  private static final String COORDINATOR = "lp";
  private static final String TRAINER = "mail";
  private static final String COMPUTER = "news";
  private static final String MONTH = "from=2025-03-01&to=2025-03-31";
  private static final long FIRST = LocalDate.of(2025, 3, 2).atStartOfDay(Lab.ZONE).toEpochSecond();
  private static final List<SyntheticJob> JOBS = new ArrayList<>();
  private static Site site;
  private static Explorer explorer;
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();
  private static long purged;
  private static long array;

  /** While this file exists, the server's sacctmgr fails. */
  private static Path outage;

  private Page page;

  @BeforeAll
  static void start() throws IOException {
    for (String command :
        List.of(
            "add account physics,chem",
            "add account astro,atoms,beams,cosmos,exo,fields,fluids,laser,optics parent=physics",
            "add user " + COORDINATOR + " account=physics",
            "add coordinator account=physics names=" + COORDINATOR)) {
      LAB.run(("sacctmgr -i " + command).split(" ", -1)).checked();
    }
    add(PI, "chem", "titration", 4, 0, 100, 1);
    add(PI, "physics", "lecture", 4, 0, 2, 1);
    add(TRAINER, "astro", "<b>train", 4, 2, 10, 1);
    purged = add(TRAINER, "astro", "old-sweep", 4, 1, 5, 1);
    add(TRAINER, "exo", "simulate", 64, 0, 40, 60);
    add(COMPUTER, "optics", "raytrace", 64, 0, 100, 40);
    array = add(COMPUTER, "chem", "tasks", 4, 0, 1, 3);
    LAB.sql(
        "UPDATE %1$s SET id_array_job = %2$d, id_array_task = id_job + 3 - %2$d WHERE job_name = 'tasks' AND id_job BETWEEN %2$d - 2 AND %2$d"
            .formatted(LAB.jobTable(), array));
    countedBySlurm(add(COMPUTER, "chem", "counted", 64, 0, 900, 1));
    outage = LAB.directory().resolve("usage-outage");
    site =
        WebLab.site("usage")
            .set("slurm.bin_dir", slurmWithOutage())
            .set("server.account_managers", "{physics: [" + PI + "]}")
            .set("usage.rates", "{default: {core_hour: 0.01, gpu_hour: 0.32}}");
    explorer = new Explorer(LAB, site);

    Awaitility.await()
        .atMost(Duration.ofMinutes(3))
        .until(
            () ->
                explorer.shellOf(PI).ok("/api/v1/usage?" + MONTH).json().at("complete")
                    == Json.Word.TRUE);
    LAB.sql(
        "DELETE FROM "
            + LAB.jobTable()
            + " WHERE id_job IN ("
            + purged
            + ","
            + (array - 2)
            + ","
            + array
            + ")");
  }

  @AfterAll
  static void stop() {

    explorer.close();
    LAB.sql(
        "DELETE FROM "
            + LAB.jobTable()
            + " WHERE id_job IN ("
            + JOBS.stream().map(job -> "" + job.id()).collect(Collectors.joining(","))
            + ")");
  }

  @BeforeEach
  void signIn() {
    page = CHROMIUM.open(explorer.link(PI));
    open("");
  }

  @Test
  void aPiGetsTheirAccountAndTheirOwnJobsApart() throws IOException {
    assertThat(page.locator("h1")).hasText("Usage of physics on lab");
    assertThat(page.locator(".tile .figure").first()).hasText("103");
    assertThat(page.locator("main")).not().containsText("titration");
    assertThat(page.getByLabel("Groups").locator("thead th").allTextContents())
        .doesNotHaveDuplicates();
    Chromium.photograph(page, "usage-pi");

    Download report = page.waitForDownload(() -> click("Report"));
    assertThat(report.suggestedFilename())
        .isEqualTo("usage-physics-on-lab-2025-03-01-to-2025-03-31.html");
    try (Page saved = CHROMIUM.page()) {
      saved.setContent(Files.readString(report.path()));
      assertThat(saved.locator("h1")).hasText("Usage of physics on lab");
      assertThat(saved.locator(".tiles dd").first()).hasText("103");
      Chromium.photograph(saved, "usage-report");
    }

    page.getByLabel("Groups").getByText(PI).click();
    assertThat(page.locator("h1")).hasText("Usage of " + PI + " in physics on lab");
    assertThat(page.locator("main")).containsText("lecture");
    assertThat(page.locator("main")).not().containsText(Pattern.compile("titration|narrowed"));
    click("Mine");
    assertThat(page.locator("h1")).hasText("Usage of " + PI + " on lab");
    assertThat(page.getByLabel("Groups").locator("tbody th"))
        .hasText(new String[] {"chem", "physics"});
    page.getByLabel("Whose jobs").getByText("physics").click();
    assertThat(page.locator("h1")).hasText("Usage of physics on lab");
    assertThat(page.locator(".whose [aria-current=true]")).hasText("physics");
    assertThat(page.locator("main")).not().containsText("narrowed");
  }

  @Test
  void aCoordinatorIsToldOfSlurmsOutageAndNoLinkChangesItsScope() throws IOException {
    page.navigate(explorer.link(COORDINATOR));
    open("");
    assertThat(page.locator("h1")).hasText("Usage of physics on lab");
    List<String> links =
        page.locator("#subject .button, .ranked .button, .groups thead a").all().stream()
            .map(link -> link.getAttribute("href"))
            .toList();
    Visitor coordinator = explorer.browserOf(COORDINATOR);
    String other = "/usage?user=" + TRAINER;
    Files.createFile(outage);
    try {
      Awaitility.await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> coordinator.get(other).status() == 503);
      for (String path : List.of(other, "/usage", "/usage?account=physics", "/jobs/" + purged)) {
        assertThat(coordinator.get(path).text())
            .contains("Slurm cannot tell just now which accounts you coordinate")
            .doesNotContain("You do not manage", "only your own");
      }
      assertThat(links)
          .hasSizeGreaterThan(3)
          .allMatch(link -> coordinator.get(link).status() == 503);
      assertThat(explorer.browserOf(COMPUTER).get(other).status()).isEqualTo(403);
      assertThat(explorer.browserOf(PI).ok("/usage").text()).doesNotContain("cannot tell");
    } finally {
      Files.delete(outage);
      Awaitility.await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  coordinator.get(other).status() == 200
                      && !coordinator.get(other).text().contains("may be partial"));
    }
    assertThat(links).allMatch(link -> coordinator.get(link).status() == 200);
  }

  @Test
  void aPurgedArrayLeadsToItsTasks() {
    page.navigate(explorer.link(COMPUTER));
    page.navigate(explorer.url() + "/jobs/" + array);
    assertThat(page.locator("tbody th"))
        .hasText(new String[] {array + "_1", array + "_2", array + "_3"});
    Chromium.photograph(page, "purged-array");
    click(array + "_1");
    assertThat(page.locator("h1")).containsText(array + "_1");
    assertThat(explorer.browserOf(TRAINER).get("/jobs/" + array).status()).isEqualTo(404);
  }

  @Test
  void theApiAndTheCommandHaveTheSameScope() {
    for (String user : List.of(PI, COORDINATOR)) {
      Json usage = explorer.shellOf(user).ok("/api/v1/usage?" + MONTH).json();
      assertThat(List.of(usage.at("subject"), usage.at("total").at("jobs")))
          .containsExactly(Json.of("physics on lab"), Json.of(103));
    }
    Run all =
        LAB.run(
            ("setpriv --reuid="
                    + PI
                    + " "
                    + site.bin("jobstats")
                    + " usage -a --by account -S 2025-03-01 -E 2025-04-01")
                .split(" ", -1));
    assertThat(all.checked()).contains("astro", "physics").doesNotContain("chem");
    assertThat(all.err()).contains("narrowed to the accounts that you manage: physics.");
  }

  @Test
  void aSortedTableLeadsToTheWorstJobsByThatFigure() {
    page.getByLabel("Groups").getByText("GPU-hours wasted").click();
    assertThat(page.locator("#groups")).isInViewport();
    page.getByLabel("Groups").locator("tbody a").first().click();
    assertThat(page.locator("h1")).hasText("Usage of " + TRAINER + " in physics on lab");
    assertThat(page.locator("main")).not().containsText("narrowed");
    assertThat(page.getByLabel("Jobs, by GPU-hours wasted").locator("tbody th"))
        .containsText(new String[] {"<b>train", "old-sweep"});
    Chromium.photograph(page, "usage-member");

    click("All jobs in this order");
    assertThat(page.locator("tbody th").first()).containsText("<b>train");
    assertThat(page.locator("tbody th")).hasCount(50);
    page.locator("[rel=next]").first().click();
    assertThat(page.locator(".pager").first()).containsText("Jobs 51–62");
    assertThat(page.locator("[rel=next]")).hasCount(0);
    page.locator(".order summary").click();
    Chromium.photograph(page, "usage-jobs");
    click("Cost");
    assertThat(page.locator("h1")).hasText("Jobs, by cost");
    assertThat(page.locator("tbody th").first()).containsText("simulate");
  }

  @Test
  void filteringKeepsTheSortAndTheGroupingAndNamesATypo() {
    open("&by=name&sort=wasted_gpu_hours");
    page.getByLabel("User", new Page.GetByLabelOptions().setExact(true)).fill(TRAINER);
    page.keyboard().press("Enter");
    assertThat(page.locator("h1")).containsText(TRAINER);
    assertThat(page.getByLabel("Groups").locator("[aria-sort=descending]"))
        .hasText("GPU-hours wasted");
    assertThat(page.getByLabel("Groups").locator("tbody th").first()).hasText("<b>train");
    open("&user=mial");
    assertThat(page.getByText("There is no user")).hasCount(1);
    Chromium.photograph(page, "usage-typo");
    assertThat(explorer.shellOf(PI).ok("/api/v1/usage?user=mial").text())
        .contains("There is no user");
    assertThat(explorer.browserOf(WebLab.MANAGER).ok("/usage?account=phyiscs").text())
        .containsOnlyOnce("Did you mean physics?");
  }

  @Test
  void aPhoneSortsAndEveryGroupLeadsToItsJobs() {
    page.setViewportSize(375, 800);
    click("Name");
    page.locator(".order summary").click();
    click("GPU-hours wasted");
    page.getByLabel("Groups").locator("tbody a").first().click();
    assertThat(page.locator("tbody th")).hasCount(1);
    assertThat(page.locator("tbody th")).containsText("<b>train");
    open("&by=week&sort=core_hours");
    page.getByLabel("Groups").getByText("2025-W10").click();
    assertThat(page.locator(".facts")).containsText("2025-03-03 to 2025-03-09");
  }

  @Test
  void aPurgedJobHasWhatTheIndexKnowsForThoseWhoMaySeeIt() {
    open("&sort=wasted_gpu_hours");
    page.getByText("old-sweep").click();
    assertThat(page.locator("h1")).containsText("old-sweep");
    assertThat(page.locator("main")).containsText("Purged from Slurm");
    assertThat(page.locator(".tile .figure").first()).hasText("20.0");
    Chromium.photograph(page, "purged");

    Json job = explorer.shellOf(TRAINER).ok("/api/v1/jobs/" + purged).json();
    assertThat(List.of(job.at("purged"), job.at("name")))
        .containsExactly(Json.of(true), Json.of("old-sweep"));
    assertThat(job.at("gpu_hours").number()).hasValue(5);
    String never = "" + WebLab.nextId();
    for (String path : List.of("/jobs/", "/api/v1/jobs/")) {
      Visitor stranger = explorer.browserOf(COMPUTER);
      assertThat(stranger.get(path + purged).status()).isEqualTo(404);
      assertThat(stranger.get(path + purged).text().replace("" + purged, never))
          .isEqualTo(stranger.get(path + never).text());
    }
    Visitor owner = explorer.browserOf(TRAINER);
    for (String path :
        List.of(
            "/jobs/%d/compare",
            "/jobs/%d/bundle",
            "/api/v1/jobs/%d/series",
            "/api/v1/jobs/%d/waiting",
            "/jobs/" + (purged - 1) + "/compare?with=%d")) {
      assertThat(owner.get(path.formatted(purged)).status()).as(path).isEqualTo(410);
      assertThat(owner.get(path.formatted(purged)).text()).contains("no longer has job " + purged);
      assertThat(explorer.browserOf(COMPUTER).get(path.formatted(purged)).status()).isEqualTo(404);
    }
    assertThat(owner.get("/jobs/" + (purged - 1) + "/compare?with=" + never).status())
        .isEqualTo(404);
    assertThat(explorer.shellOf(TRAINER).get("/api/v1/jobs/" + purged + "?start=1").status())
        .isEqualTo(404);
  }

  @Test
  void whatLiesOutsideTheScopeIsNamed() {
    open("&account=chem");
    assertThat(page.locator("h1")).hasText("Usage of " + PI + " in chem on lab");
    assertThat(page.locator("main"))
        .containsText("narrowed to your own jobs. You do not manage chem.");
    open("&sort=wasted_gpus_hours");
    assertThat(page.locator("main")).containsText("Did you mean wasted_gpu_hours?");
    open("&user=" + COMPUTER + "&sort=wasted_gpu_hours");
    assertThat(page.locator("main")).containsText("No job is known to have any GPU-hours wasted.");
    page.navigate(explorer.link(WebLab.MANAGER));
    open("");
    page.locator(".pool summary").first().click();
    assertThat(page.getByLabel("Groups").locator("thead")).containsText("By Slurm's counts");
    assertThat(page.getByLabel("Groups").locator("thead")).containsText("CO₂e");
    Chromium.photograph(page, "usage-manager");
  }

  @Test
  void withoutTheDatabaseAReportIsRefusedWithAPage() throws IOException {
    try (Socket refusing = new Socket()) {
      refusing.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Path login =
          Files.writeString(
              LAB.directory().resolve("away.cnf"),
              "[client]\nhost=127.0.0.1\nport="
                  + refusing.getLocalPort()
                  + "\nuser=web\npassword=lab\n");
      try (Explorer away =
          new Explorer(
              LAB,
              WebLab.site("usage-away")
                  .set("server.database_option_file", login)
                  .set("server.clusters", "[lab]"))) {
        page.navigate(away.link(PI));
        page.navigate(away.url() + "/usage?" + MONTH);
        assertThat(page.locator("main")).containsText("is being filled");
        assertThat(page.locator("a[href*='/api/']")).hasCount(0);
        Chromium.photograph(page, "usage-filling");
        click("Report");
        assertThat(page.locator("[data-problem]")).containsText("a report would lack jobs");
      }
    }
  }

  private static Path slurmWithOutage() throws IOException {
    Path real = Path.of(LAB.run("sh", "-c", "command -v sacctmgr").checked().strip());
    Path bin = Files.createDirectories(LAB.directory().resolve("usage-slurm"));
    for (String program : List.of("sacct", "scontrol", "sinfo", "squeue", "sshare", "sprio")) {
      Files.createSymbolicLink(bin.resolve(program), real.resolveSibling(program));
    }
    Executable.write(
        bin.resolve("sacctmgr"),
        "#!/bin/sh\n[ ! -e '%s' ] && exec '%s' \"$@\"\n".formatted(outage, real));
    return bin;
  }

  /** Gives the job a step in place of its summary. */
  private static void countedBySlurm(long id) {
    LAB.sql(
        """
        UPDATE %1$s SET admin_comment = '' WHERE id_job = %2$d;
        INSERT INTO lab_step_table (job_db_inx, id_step, step_name, nodelist, nodes_alloc, state, task_cnt, time_start, time_end, user_sec)
        SELECT job_db_inx, 0, 'step', 'n1', 1, 3, 1, time_start, time_end, time_end - time_start FROM %1$s WHERE id_job = %2$d
        """
            .formatted(LAB.jobTable(), id));
  }

  private void open(String more) {
    page.navigate(explorer.url() + "/usage?" + MONTH + more);
  }

  private void click(String link) {
    page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(link).setExact(true)).click();
  }

  /**
   * Adds jobs that used a tenth of their cores and none of their GPUs. Returns the last one's id.
   */
  private static long add(
      String user, String account, String name, int cores, int gpus, long hours, int count) {
    List<SyntheticJob> jobs =
        IntStream.range(0, count)
            .mapToObj(i -> FIRST + i * 30_000L)
            .map(
                start ->
                    new SyntheticJob(
                        LAB.cluster(),
                        WebLab.nextId(),
                        start,
                        start + hours * 3600,
                        List.of(Host.named("n1")),
                        cores,
                        gpus,
                        1))
            .toList();
    Map<String, GpuUsage> idle = new TreeMap<>();
    for (int gpu = 0; gpu < gpus; gpu++) {
      idle.put(
          "" + gpu,
          new GpuUsage(OptionalDouble.of(8e10), OptionalDouble.of(0), OptionalDouble.of(0)));
    }
    NodeUsage node =
        new NodeUsage(
            OptionalDouble.of(8e9),
            OptionalDouble.of(1e9),
            OptionalDouble.of(cores * hours * 360.0),
            OptionalDouble.of(cores),
            idle);
    Js1 summary =
        Js1.of(SummaryJson.write(new Summary(Map.of("n1", node), hours * 3600, 0, gpus, Seen.ALL)));
    JOBS.addAll(jobs);
    LAB.sql(
        jobs.stream()
                .flatMap(job -> JobMix.of(job).inserts().stream())
                .collect(Collectors.joining(";"))
            + "; UPDATE %s SET id_user = %s, account = '%s', job_name = '%s', admin_comment = '%s' WHERE id_job BETWEEN %d AND %d"
                .formatted(
                    LAB.jobTable(),
                    WebLab.uid(user),
                    account,
                    name,
                    summary,
                    jobs.getFirst().id(),
                    jobs.getLast().id()));
    return jobs.getLast().id();
  }
}
