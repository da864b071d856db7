package jobstats.lab.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static jobstats.lab.web.WebLab.EXPLORER;
import static jobstats.lab.web.WebLab.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.FilePayload;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import jobstats.core.fault.Failure;
import jobstats.core.process.Command;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.synthetic.SyntheticJob;
import jobstats.lab.synthetic.Workload;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The pages in the host's Chromium. It leaves a picture of each in lab/target/screenshots. */
@Tag("full")
class BrowserIT {
  private static TrainingRun training;
  private static Playwright playwright;
  private static Browser browser;

  private final List<String> complaints = new CopyOnWriteArrayList<>();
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
    List<SyntheticJob> jobs = Workload.mixed(LAB.cluster(), 700_000, 14, Instant.now(), 3).jobs();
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
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(
                        Command.find("chromium")
                            .orElseThrow(() -> new Failure("chromium is not installed")))
                    .setArgs(
                        List.of(
                            "--disable-gpu",
                            "--disable-quic",
                            "--disable-background-networking",
                            "--disable-component-update",
                            "--disable-sync")));
    PlaywrightAssertions.setDefaultAssertionTimeout(45_000);
  }

  @AfterAll
  static void stop() {
    playwright.close();
  }

  @BeforeEach
  void signIn() {
    page = browser.newPage(new Browser.NewPageOptions().setViewportSize(1280, 800));
    page.onPageError(complaints::add);
    page.onConsoleMessage(
        message -> {
          if (message.type().equals("error") && !message.text().contains("401")) {
            complaints.add(message.text());
          }
        });
    page.navigate(EXPLORER.link(WebLab.OWNER));
  }

  @AfterEach
  void nothingBrokeThePolicyOrThrew() {
    page.close();
    assertThat(complaints).isEmpty();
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
    page.getByLabel("Zoom in").press("Space");
    assertThat(plot).not().hasAttribute("data-range", whole);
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
    WebLab.set(job.id(), Map.of("time_end", job.end(), "state", 3));
    page.clock().fastForward(31_000);
    assertThat(page.locator(".badge")).hasText("Completed");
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
      page.locator(".upload button").click();
      assertThat(page.locator("figure canvas")).hasCount(1);
    }
    page.navigate(EXPLORER.url() + "/bundles");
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
    page.getByText("Usage").click();
    assertThat(page.locator("#groups")).containsText("physics");
    photograph("usage");
    page.locator("#groups").getByText(WebLab.OTHER).click();
    assertThat(page.locator("h1")).hasText("Jobs of " + WebLab.OTHER);
    page.locator("header").getByText("GPUs").click();
    assertThat(page.locator("[data-label=GPUs]")).hasText(new String[] {"8", "4", "8"});
    photograph("gpus");
    page.getByText("Sign out").click();
    assertThat(page.locator("h1")).hasText("Sign in");
    photograph("sign-in");
  }

  /** On a phone, in the dark, and on a desk, where it stays. No page may scroll sideways. */
  private void photograph(String name) {
    for (String view : List.of("phone", "dark", "desk")) {
      page.setViewportSize(view.equals("phone") ? 375 : 1280, 800);
      page.emulateMedia(
          new Page.EmulateMediaOptions()
              .setColorScheme(view.equals("dark") ? ColorScheme.DARK : ColorScheme.LIGHT));
      page.screenshot(
          new Page.ScreenshotOptions()
              .setFullPage(true)
              .setPath(
                  Checkout.root().resolve("lab/target/screenshots/" + name + "-" + view + ".png")));
      assertThat(page.evaluate("document.documentElement.scrollWidth <= innerWidth"))
          .as(name + " fits a " + view)
          .isEqualTo(true);
    }
  }
}
