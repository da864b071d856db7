package jobstats.lab.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static jobstats.lab.web.WebLab.EXPLORER;
import static jobstats.lab.web.WebLab.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.FilePayload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The pages in the host's Chromium. It leaves a picture of each in lab/target/screenshots. */
@Tag("full")
class BrowserIT {
  private static TrainingRun training;
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private Page page;

  @BeforeAll
  static void start() {
    training = new TrainingRun(WebLab.nextId(), Instant.now().getEpochSecond() - 30);
    training.load();
    List<String> names =
        List.of(
            "md-equilibrate",
            "align-reads",
            "<img src=x onerror=alert(1)>",
            "cfd-mesh-sweep",
            "notebook");
    List<SyntheticJob> jobs = JobMix.mixed(LAB.cluster(), 700_000, 14, Instant.now(), 3).jobs();
    for (int i = 0; i < jobs.size(); i++) {
      WebLab.addRow(jobs.get(i));
      WebLab.set(
          jobs.get(i).id(),
          Map.of(
              "job_name",
              names.get(i % 5),
              "account",
              i % 3 == 0 ? "physics" : "biology",
              "state",
              List.of(3, 3, 3, 5, 3, 6, 4).get(i % 7),
              "id_user",
              WebLab.uid(i % 4 == 3 ? WebLab.OTHER : WebLab.OWNER)));
    }
  }

  @BeforeEach
  void signIn() {
    page = CHROMIUM.page();
    page.onConsoleMessage(
        message -> {
          if (message.type().equals("error") && !message.text().contains("401")) {
            CHROMIUM.complain(message.text());
          }
        });
    page.navigate(EXPLORER.link(WebLab.OWNER));
  }

  @Test
  void aJobIsFoundOpenedAndZoomed() {
    assertThat(page.locator("tbody")).containsText("<img src=x onerror=alert(1)>");
    assertThat(page.locator("#totals")).containsText("CPU efficiency");
    photograph("jobs");
    page.getByLabel("Name has").fill("resnet");
    page.keyboard().press("Enter");
    assertThat(page.locator("tbody tr")).hasCount(1);
    page.locator("tbody a").press("Enter");
    assertThat(page.locator("figure canvas")).hasCount(5);
    assertThat(page.locator("#nodes")).containsText("GPU 1");
    photograph("job");

    Locator plot = page.locator("[data-plot=cpu]");
    String whole = plot.getAttribute("data-range");
    BoundingBox box = plot.locator(".u-over").boundingBox();
    page.mouse().move(box.x + 50, box.y + 50);
    page.mouse().down();
    page.mouse().move(box.x + 200, box.y + 50);
    page.mouse().up();
    assertThat(plot).not().hasAttribute("data-range", whole);
    assertThat(page.locator("[data-plot=gpu]"))
        .hasAttribute("data-range", plot.getAttribute("data-range"));
    page.getByText("Reset").press("Enter");
    assertThat(plot).hasAttribute("data-range", whole);
    String colours =
        "[...document.querySelectorAll('[data-plot=gpu] .u-marker')].map(mark =>"
            + " mark.style.background).join()";
    Object before = page.evaluate(colours);
    for (int step = 0; step < 14; step++) {
      page.getByLabel("Zoom in").press("Space");
    }
    assertThat(plot).not().hasAttribute("data-range", whole);
    assertThat(page.locator("figure[aria-busy=true]")).hasCount(0);
    assertThat(page.locator("figure:not([hidden]) canvas")).hasCount(5);
    assertThat(page.evaluate(colours)).isEqualTo(before);
  }

  @Test
  void phasesAreListedAndALineToPasteIsCopied() {
    SyntheticJob job = WebLab.storedJob();
    WebLab.set(job.id(), Map.of("time_end", 0, "state", 1, "job_name", "a-long-name-".repeat(12)));
    for (String mark :
        List.of("start&name=whole", "start&name=inner", "start&name=blink", "stop&name=blink")) {
      EXPLORER.shellOf(WebLab.OWNER).post("/api/v1/jobs/" + job.id() + "/tags?mark=" + mark);
    }
    WebLab.set(
        job.id(),
        Map.of("time_end", Instant.now().getEpochSecond() + 1, "state", 6, "timelimit", 10));

    page.getByLabel("Go to a job").fill(" " + job.id());
    page.keyboard().press("Enter");

    assertThat(page.getByLabel("Phases").locator("tbody th"))
        .hasText(new String[] {"whole", "inner", "blink"});
    assertThat(page.locator("figure canvas")).hasCount(6);
    assertThat(page.locator(".facts").first())
        .containsText(Pattern.compile("Ended\\s*20\\d\\d-.*time limit"));
    page.getByText("Copy").first().click();
    assertThat(page.getByText("Copied")).isVisible();
    assertThat(page.evaluate("navigator.clipboard.readText()"))
        .asString()
        .startsWith("#SBATCH --time=");
    photograph("phases");
  }

  @Test
  void aCrashedJobShowsItsStepsAndItsTraffic() {
    page.navigate(EXPLORER.url() + "/jobs/" + TroubledJobs.crashed().id());
    assertThat(page.locator("#notable")).containsText("SIGSEGV");
    for (String plot : List.of("files", "metadata", "network")) {
      assertThat(page.locator("[data-plot=" + plot + "] canvas")).isVisible();
    }
    assertThat(page.locator("main")).hasAttribute("data-refresh", "0");
    photograph("crashed");

    SyntheticJob healthy = WebLab.storedJob();
    TroubledJobs.addStep(healthy, 0, "mesh", 0);
    page.navigate(EXPLORER.url() + "/jobs/" + healthy.id());
    assertThat(page.getByLabel("Steps")).isHidden();
    page.locator("#section-steps summary").click();
    assertThat(page.getByLabel("Steps")).isVisible();
  }

  @Test
  void aSlowRunIsComparedAndAWorkflowIsAdvised() {
    TroubledJobs.SlowRun slow = TroubledJobs.slowRun();
    TroubledJobs.workflow(WebLab.OWNER, "genomics");
    page.navigate(EXPLORER.url() + "/workflows?account=genomics&" + TroubledJobs.DAYS);
    assertThat(page.getByLabel("Tasks")).containsText("ALIGN_BWA");
    photograph("workflows");
    assertThat(page.waitForDownload(() -> page.getByText("Download config.yaml").click()).path())
        .content()
        .contains("sort_reads:mem_mb=");

    page.navigate(EXPLORER.link(WebLab.MANAGER));
    page.navigate(EXPLORER.url() + "/jobs/" + slow.id());
    page.locator(".actions").getByText("Compare").click();
    assertThat(page.getByLabel("Neighbours")).containsText("" + slow.neighbour());
    photograph("compare");
    page.getByLabel("With job").fill("" + slow.unmanaged());
    page.keyboard().press("Enter");
    assertThat(page.locator("#comparison")).containsText("than job " + slow.unmanaged());

    TroubledJobs.nodeMonth();
    page.navigate(EXPLORER.url() + "/nodes?" + TroubledJobs.DAYS);
    assertThat(page.getByLabel("Suspect nodes")).containsText("made017");
    photograph("nodes");
  }

  @Test
  void aWaitingJobSaysWhy() {
    long held = LAB.submit("true", "--hold");
    long id = LAB.submit("true", "--job-name=post-process", "--dependency=afterok:" + held);
    try {
      page.navigate(EXPLORER.url() + "/jobs/" + id);
      assertThat(page.locator("#waiting")).containsText("Job " + held + " has to succeed");
      photograph("waiting");
    } finally {
      LAB.run("scancel", "" + id, "" + held).checked();
    }
  }

  @Test
  void aPhonesFirstScreenShowsJobs() {
    page.setViewportSize(375, 667);
    assertThat(page.locator("tbody tr").nth(1)).isInViewport();
    assertThat(page.getByLabel("Name has")).isHidden();
    page.getByLabel("Filters").check();
    assertThat(page.getByLabel("Name has")).isVisible();
  }

  @Test
  void aBundlesReportFitsAPhone(@TempDir Path directory) throws IOException {
    long id = TroubledJobs.crashed().id();
    Files.write(
        directory.resolve("b.tgz"),
        page.request().get(EXPLORER.url() + "/api/v1/jobs/" + id + "/bundle").body());
    LAB.run("tar", "-xzf", directory + "/b.tgz", "-C", directory.toString()).checked();
    page.navigate(
        directory.resolve(id + "/energyscopium_report_" + id + ".html").toUri().toString());
    assertThat(page.getByLabel("Steps")).containsText("SIGSEGV");
    photograph("bundle-report");
  }

  @Test
  void aRunningJobsPageFollowsItToItsEnd() {
    SyntheticJob job = WebLab.storedJob();
    WebLab.set(job.id(), Map.of("time_end", 0, "state", 1));
    page.clock().install();
    page.navigate(EXPLORER.url() + "/jobs/" + job.id());
    assertThat(page.locator(".badge")).hasText("Running");
    assertThat(page.locator("figure canvas")).hasCount(6);
    photograph("running");
    page.navigate(EXPLORER.url() + "/top");
    assertThat(page.locator("#running")).containsText("" + job.id());
    photograph("top");
    page.navigate(EXPLORER.url() + "/jobs/" + job.id());
    assertThat(page.locator("figure canvas")).hasCount(6);
    page.getByLabel("Zoom in").click();
    page.evaluate("getSelection().selectAllChildren(document.querySelector('.facts dd'))");
    String before = page.locator("[data-end]").getAttribute("data-end");
    page.waitForTimeout(2000);
    page.clock().fastForward(31_000);
    assertThat(page.locator("[data-end]")).not().hasAttribute("data-end", before);
    assertThat(page.evaluate("String(getSelection())")).isEqualTo(WebLab.OWNER);
    page.getByLabel("Later").dblclick();
    assertThat(page.locator("[data-plot=cpu]"))
        .hasAttribute(
            "data-range",
            Pattern.compile("-" + page.locator("[data-end]").getAttribute("data-end") + "$"));
    page.getByText("Reset").click();
    WebLab.set(job.id(), Map.of("time_end", job.end(), "state", 3));
    TroubledJobs.addStep(job, 0, "solve", 11);
    page.clock().fastForward(31_000);
    assertThat(page.locator(".badge")).hasText("Completed");
    assertThat(page.locator("#notable")).containsText("SIGSEGV");
    assertThat(page.locator("[data-plot=cpu]"))
        .hasAttribute("data-range", job.start() + "-" + job.end());
  }

  @Test
  void bundlesAreUploadedComparedAndDeleted() {
    byte[] made =
        page.request().get(EXPLORER.url() + "/api/v1/jobs/" + training.id() + "/bundle").body();
    for (FilePayload file :
        List.of(
            new FilePayload("training.tar.gz", "application/gzip", made),
            new FilePayload("short.json", "application/json", WebLab.profile("12", 0)))) {
      page.navigate(EXPLORER.url() + "/bundles");
      page.locator("[type=file]").setInputFiles(file);
      page.locator(".upload button").dblclick();
      assertThat(page.locator("figure canvas")).hasCount(1);
    }
    page.navigate(EXPLORER.url() + "/bundles");
    assertThat(page.getByLabel("Compare short.json")).hasCount(1);
    photograph("bundles");
    page.getByLabel("Compare training.tar.gz").check();
    page.getByLabel("Compare short.json").check();
    page.getByText("Compare the ticked").click();
    assertThat(page.locator(".u-legend")).containsText("short.json");
    photograph("comparison");
    page.navigate(EXPLORER.url() + "/bundles");
    page.onDialog(Dialog::accept);
    page.getByLabel("Delete short.json").click();
    assertThat(page.locator("tbody")).not().containsText("short.json");
  }

  @Test
  void aManagerSeesWasteAndGpusAndSignsOut() {
    page.navigate(EXPLORER.link(WebLab.MANAGER));
    // An index that another class has filled gets these jobs in its next round.
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () ->
                page.request().get(EXPLORER.url() + "/api/v1/usage").text().contains(WebLab.OTHER));
    page.locator("header").getByText("Usage").click();
    assertThat(page.locator("#usage")).containsText(WebLab.OTHER);
    assertThat(page.locator("figure:not(.pool) .trend")).hasCount(2);
    page.locator(".pool summary").first().click();
    assertThat(page.locator(".pool table").first()).isVisible();
    photograph("usage");
    page.locator("thead")
        .getByText("Core-hours", new Locator.GetByTextOptions().setExact(true))
        .click();
    assertThat(page.getByLabel("Groups").locator("[aria-sort=descending]")).hasText("Core-hours");
    page.getByLabel("Groups").getByText(WebLab.OTHER).click();
    page.getByLabel("Jobs, by core-hours").locator("a").first().click();
    assertThat(page.locator(".facts").first()).containsText(WebLab.OTHER);
    Page report = CHROMIUM.page();
    report.setContent(page.request().get(EXPLORER.url() + "/api/v1/usage/report").text());
    report.screenshot(
        new Page.ScreenshotOptions()
            .setFullPage(true)
            .setPath(Checkout.root().resolve("lab/target/screenshots/report.png")));
    assertThat(report.locator("figure:not(.pool) svg")).hasCount(2);
    report.close();
    page.locator("header").getByText("GPUs").click();
    // a100, those without a type, h100, v100 and the larger v100.
    assertThat(page.locator("[data-label=GPUs]")).hasText(new String[] {"2", "4", "4", "2", "8"});
    assertThat(page.locator("main")).containsText("Total: 20 GPUs on 4 nodes");
    photograph("gpus");
    page.getByText("Sign out").click();
    assertThat(page.locator("h1")).hasText("Sign in");
    photograph("sign-in");
  }

  private void photograph(String name) {
    Chromium.photograph(page, name);
  }
}
