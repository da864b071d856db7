package jobstats.lab.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static jobstats.lab.web.WebLab.EXPLORER;
import static jobstats.lab.web.WebLab.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.FilePayload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import jobstats.core.job.JobState;
import jobstats.lab.cluster.Lab;
import jobstats.lab.synthetic.GpuForm;
import jobstats.lab.synthetic.Host;
import jobstats.lab.synthetic.JobMix;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * A job's page keeps to one attempt and one viewer, and its plots and bundle say what they lack.
 */
@Tag("full")
class JobPageIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private Page page;

  @BeforeEach
  void signIn() {
    page = CHROMIUM.open(EXPLORER.link(WebLab.OWNER));
  }

  @Test
  void aJobThatIsRequeuedWhileThePageIsOfflineStaysOneAttempt() {
    SyntheticJob first = follow();
    page.context().setOffline(true);
    page.clock().fastForward(31_000);
    assertThat(page.locator("#connection")).containsText("Offline");
    long end = first.end() - 200;
    WebLab.set(first.id(), Map.of("time_end", end, "state", JobState.REQUEUED.code()));
    addRow(first, end + 60, "again");
    page.context().setOffline(false);

    assertThat(page.locator(".badge")).hasText("Requeued");
    assertThat(plot("cpu")).hasAttribute("data-range", first.start() + "-" + end);
    assertThat(page.locator("#head .actions a[href*='start=" + first.start() + "']")).hasCount(3);
    Chromium.photograph(page, "requeued");
    page.getByText("Go to its next attempt").click();
    assertThat(page.locator("h1")).containsText("again");
    assertThat(plot("cpu")).hasAttribute("data-range", Pattern.compile("^" + (end + 60) + "-"));
  }

  @Test
  void aResizedJobIsFollowedOnAndAReusedIdIsAnotherJob() {
    SyntheticJob job = follow();
    long resized = job.end() - 200;
    WebLab.set(job.id(), Map.of("time_end", resized, "state", JobState.RESIZING.code()));
    page.clock().fastForward(31_000);
    assertThat(page.locator(".badge")).hasText("Resizing");
    addRow(job, resized, "smaller");
    page.clock().fastForward(31_000);
    assertThat(page.locator(".badge")).hasText("Running");

    WebLab.set(job.id(), Map.of("job_name", "old"));
    LAB.sql(
        "UPDATE %s SET state = 3, time_end = %d WHERE id_job = %d AND time_end = 0"
            .formatted(LAB.jobTable(), job.end(), job.id()));
    addRow(job, job.end() + 200_000, "new");
    page.clock().fastForward(31_000);
    assertThat(page.locator(".badge")).hasText("Completed");
    assertThat(page.locator("h1")).containsText("old");
    assertThat(plot("cpu")).hasAttribute("data-range", job.start() + "-" + job.end());
    page.navigate(EXPLORER.url() + "/jobs/" + job.id() + "?after=" + job.start());
    assertThat(page.locator("main")).containsText("no later attempt");
  }

  @Test
  void thePlotsOfAnEndedJobRecoverFromSigningOutAndNeverServeTwoUsers() {
    open(WebLab.storedJob());
    page.context().clearCookies();
    page.getByLabel("Zoom in").click();
    assertThat(page.locator("#connection")).containsText("You are signed out");
    Chromium.photograph(page, "plots-signed-out");

    Page other = page.waitForPopup(() -> page.evaluate("void open('about:blank')"));
    other.navigate(EXPLORER.link(WebLab.OWNER));
    assertThat(page.locator("figure:not([hidden]) canvas")).hasCount(6);
    assertThat(page.locator("[data-message]")).isHidden();
    assertThat(page.locator("#connection")).isHidden();

    other.navigate(EXPLORER.link(WebLab.OTHER));

    assertThat(page.locator(".who")).containsText(WebLab.OTHER);
    assertThat(page.locator("h1")).hasText("Not found");

    other.navigate(EXPLORER.link(WebLab.OTHER));
    page.getByText("Sign out").click();
    assertThat(page.locator("h1")).hasText("Sign in");
  }

  @Test
  void aNodeWithoutSamplesIsNamedWhateverOrderTheAnswersHave() {
    long id = WebLab.nextId();
    long end = Instant.now().getEpochSecond() - 1;
    Host whole = Host.named("a" + id);
    Host silent = Host.named("b" + id);
    for (Host host : List.of(whole, silent)) {
      long last = host.equals(whole) ? end : end - 3000;
      JobMix.of(new SyntheticJob(LAB.cluster(), id, end - 3600, last, List.of(host), 4, 1, id))
          .load(WebLab.PROMETHEUS, GpuForm.LABEL);
    }
    WebLab.addRow(
        new SyntheticJob(LAB.cluster(), id, end - 3600, end, List.of(whole, silent), 4, 1, id));
    page.navigate(EXPLORER.url() + "/jobs/" + id);
    assertThat(plot("gpu").locator(".u-legend")).containsText(silent.name());
    page.getByLabel("Zoom in").click();
    assertThat(plot("gpu").locator(".u-legend")).not().containsText(silent.name());

    List<Route> late = new CopyOnWriteArrayList<>();
    page.route(Pattern.compile("node=" + whole.name()), late::add);
    page.locator("#plots select").selectOption(whole.name());
    page.waitForCondition(() -> !late.isEmpty());
    page.locator("#plots select").selectOption(silent.name());
    for (String key : List.of("cpu", "gpu")) {
      assertThat(plot(key).locator(".u-legend")).containsText(silent.name());
      assertThat(plot(key)).containsText("no samples of " + silent.name() + " in this time");
    }
    late.forEach(Route::resume);
    assertThat(page.locator("figure[aria-busy=true]")).hasCount(0);
    assertThat(page.locator(".plots")).not().containsText(whole.name());
    assertThat(page.locator("[data-absent]")).containsText("GPU power");
    Chromium.photograph(page, "empty-plots");

    page.getByText("Reset").click();
    assertThat(plot("cpu")).not().containsText("no samples");
  }

  @Test
  void aPlotIsDescribedAndReadWithTheKeyboard() {
    SyntheticJob job = WebLab.storedJob();
    open(job);
    String node = job.hosts().getFirst().name();
    assertThat(plot("cpu").locator("[role=img]"))
        .hasAttribute("aria-label", Pattern.compile(node + " from [\\d.]+ to [\\d.]+ cores"));

    plot("cpu").press("End");
    plot("cpu").press("ArrowLeft");
    assertThat(page.locator("[data-reading]"))
        .containsText(Pattern.compile(node + " [\\d.]+ cores"));
    Chromium.photograph(page, "plot-keys");
    String whole = job.start() + "-" + job.end();
    page.keyboard().press("+");
    assertThat(plot("cpu")).not().hasAttribute("data-range", whole);
    assertThat(plot("cpu")).isFocused();
    page.keyboard().press("0");
    assertThat(plot("cpu")).hasAttribute("data-range", whole);
  }

  @Test
  void anUploadHasTheMarkAndTheTimeOfItsReport(@TempDir Path directory) throws IOException {
    long id = WebLab.nextId();
    long end = Instant.now().getEpochSecond() - 1;
    // Nothing measures its power, and its GPU has neither samples nor a type.
    SyntheticJob job =
        new SyntheticJob(
            LAB.cluster(), id, end - 600, end, List.of(Host.named("e" + id)), 4, 1, id);
    JobMix.of(new SyntheticJob(LAB.cluster(), id, job.start(), end, job.hosts(), 4, 0, id))
        .load(WebLab.PROMETHEUS, GpuForm.LABEL);
    WebLab.addRow(job, Map.of("id_user", WebLab.OWNER_ID));
    page.navigate(EXPLORER.url() + "/jobs/" + id);
    Locator tile = page.locator(".tile").last();
    assertThat(tile).containsText("without GPU");
    String energy = tile.locator(".figure").textContent();
    assertThat(energy).startsWith("> ");
    String start =
        Instant.ofEpochSecond(job.start()).toString().replace("T", " ").replace("Z", " UTC");

    byte[] made = page.request().get(EXPLORER.url() + "/jobs/" + id + "/bundle").body();
    Files.write(directory.resolve("b.tgz"), made);
    LAB.run("tar", "-xzf", directory + "/b.tgz", "-C", directory.toString()).checked();
    List<String> places =
        List.of(
            upload("partial.tar.gz", made),
            directory.resolve(id + "/energyscopium_report_" + id + ".html").toUri().toString(),
            page.url() + "&" + upload("foreign.json", WebLab.profile("13", 0)).split("\\?", 2)[1]);
    for (int i = 0; i < places.size(); i++) {
      page.navigate(places.get(i));
      for (String words : List.of(energy, "estimated, without GPU", start, Lab.ZONE.getId())) {
        assertThat(page.locator("main")).containsText(words);
      }
      Chromium.photograph(page, "partial-" + List.of("upload", "report", "beside").get(i));
    }
    assertThat(page.locator("main")).containsText("does not name its time zone");
    page.navigate(EXPLORER.url() + "/bundles");
    assertThat(page.locator("tr:has-text('partial.tar.gz') [data-label=Energy]")).hasText(energy);
    assertThat(page.locator("tr:has-text('partial.tar.gz')")).containsText(start);
    Chromium.photograph(page, "partial-list");
  }

  @Test
  void aTaskWithoutARowSaysWhyToItsOwnerAlone() {
    long id = WebLab.storedJob().id();
    WebLab.set(
        id,
        Map.of(
            "time_start",
            0,
            "state",
            JobState.CANCELLED.code(),
            "id_array_job",
            id,
            "id_array_task",
            4_294_967_294L,
            "array_task_str",
            "0x6"));
    Visitor owner = EXPLORER.browserOf(WebLab.OWNER);
    for (String path :
        List.of(
            "/api/v1/jobs/%s", "/api/v1/jobs/%s/series", "/jobs/%s/bundle", "/jobs/%s/compare")) {
      String cancelled = path.formatted(id + "_2");
      assertThat(owner.get(cancelled).status()).isEqualTo(409);
      assertThat(owner.get(cancelled).text()).contains("was cancelled before it started");
      assertThat(owner.get(path.formatted(id + "_9")).text()).contains("keeps no record of task");
      assertThat(EXPLORER.browserOf(WebLab.OTHER).get(cancelled).text()).contains("is not yours");
    }
    page.navigate(EXPLORER.url() + "/jobs/" + id + "_9");
    assertThat(page.locator("h1 + .badge")).hasText("No record");
    assertThat(page.locator("main")).containsText("or it was never in the array");
  }

  private String upload(String name, byte[] content) {
    page.navigate(EXPLORER.url() + "/bundles");
    page.locator("[type=file]")
        .setInputFiles(new FilePayload(name, "application/octet-stream", content));
    page.locator(".upload button").click();
    page.waitForURL("**/view?*");
    return page.url();
  }

  /** Opens a running job by its id alone, as a search does. */
  private SyntheticJob follow() {
    SyntheticJob job = WebLab.storedJob();
    WebLab.set(job.id(), Map.of("time_end", 0, "state", 1, "timelimit", 60));
    page.clock().install();
    open(job);
    return job;
  }

  private void open(SyntheticJob job) {
    page.navigate(EXPLORER.url() + "/jobs/" + job.id());
    assertThat(page.locator("figure canvas")).hasCount(6);
  }

  /** A further row with the job's id, which runs. */
  private static void addRow(SyntheticJob job, long start, String name) {
    long spare = WebLab.nextId();
    WebLab.addRow(
        new SyntheticJob(LAB.cluster(), spare, start, start + 60, job.hosts(), 4, 1, spare));
    WebLab.set(
        spare,
        Map.of(
            "id_job",
            job.id(),
            "job_name",
            name,
            "time_submit",
            start,
            "time_end",
            0,
            "state",
            1,
            "admin_comment",
            ""));
  }

  private Locator plot(String key) {
    return page.locator("[data-plot=" + key + "]");
  }
}
