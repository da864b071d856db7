package jobstats.lab.web;

import static jobstats.lab.web.WebLab.LAB;
import static jobstats.lab.web.WebLab.MANAGER;
import static jobstats.lab.web.WebLab.OTHER;
import static jobstats.lab.web.WebLab.OWNER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.lab.cluster.Run;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** From the site's login to the commands, at a site without MUNGE. */
@Execution(ExecutionMode.SAME_THREAD)
class SiteLoginIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();
  private static SiteLogin login;
  private static String url;

  @TempDir Path home;

  @BeforeAll
  static void start() throws IOException {
    login = new SiteLogin("site-login", OWNER, OTHER);
    url = login.explorer().url().toString();
  }

  @AfterAll
  static void stop() {
    login.close();
  }

  @Test
  void theLoginGuardsThePagesAndServesTheirPlots() {
    String series = "/api/v1/jobs/" + WebLab.storedJob().id() + "/series";
    Visitor stranger = login.explorer().stranger().with("X-Remote-User", MANAGER);

    assertThat(stranger.get("/jobs").header("WWW-Authenticate")).contains("Cluster");
    assertThat(stranger.get(series).text()).contains("Authorization error");
    assertThat(login.browserOf(OWNER).ok(series).text()).contains("plots");
    assertThat(login.browserOf(OTHER).with("X-Remote-User", MANAGER).get(series).status())
        .isEqualTo(404);
  }

  @Test
  void aKeyIsShownOnceAndOnlyItsOwnersFormRevokesIt() {
    Visitor browser = login.browserOf(OWNER);
    Visitor other = login.browserOf(OTHER);
    String key = newKey();
    String revoke = "/keys/" + key.substring(0, 8) + "/revoke";
    Visitor script = login.explorer().stranger().withKey(OWNER, key);

    assertThat(browser.ok("/keys").text()).contains(revoke).doesNotContain(key);
    assertThat(browser.submit("/keys", other.formToken()).status()).isEqualTo(403);
    assertThat(
            browser
                .with("Sec-Fetch-Site", "cross-site")
                .submit("/keys", browser.formToken())
                .status())
        .isEqualTo(403);
    assertThat(browser.post("/api/v1/keys").status()).isEqualTo(403);
    assertThat(other.submit(revoke, other.formToken()).status()).isEqualTo(404);
    assertThat(script.post("/api/v1/keys").text()).contains("Make one at " + url + "/keys");
    assertThat(script.with("Origin", "null").post("/api/v1" + revoke).status()).isEqualTo(403);
    assertThat(script.get("/api/v1/jobs").status()).isEqualTo(200);

    assertThat(browser.submit(revoke, browser.formToken()).header("Location"))
        .isEqualTo("/jobstats/keys");
    assertThat(script.get("/api/v1/jobs").status()).isEqualTo(401);
  }

  @Test
  void theCommandsUseASavedKey() throws IOException {
    String id = Long.toString(WebLab.storedJob().id());
    assertThat(jobstats("", "bundle", id, home.toString()).err())
        .contains("Make a key at " + url + "/keys", "jobstats web --save-key");
    assertThat(jobstats("", "web", id).checked().strip()).isEqualTo(url + "/jobs/" + id);
    assertThat(jobstats("0".repeat(64), "web", "--save-key").err())
        .contains("does not know your API key");
    assertThat(home).isEmptyDirectory();

    String key = newKey();
    Run saved = jobstats(key + "\r\n", "web", "--save-key");
    assertThat(saved.checked() + saved.err()).doesNotContain(key);
    assertThat(LAB.run("find", home.toString(), "-type", "f", "-printf", "%m").checked())
        .isEqualTo("600");

    assertThat(jobstats("", "web", id).checked())
        .startsWith(url + "/jobs/" + id + "?cluster=")
        .doesNotContain("token");
    assertThat(Path.of(jobstats("", "bundle", id, home.toString()).checked().strip()))
        .isNotEmptyFile();
    // The server's own account of a job that has ended.
    assertThat(jobstats("", "tag", "start", "a", "--job", id).err()).contains("takes no more tags");
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                login.browserOf(OWNER).ok("/api/v1/usage").json().at("complete") == Json.Word.TRUE);
    Run usage = jobstats("", "usage");
    assertThat(usage.checked() + usage.err()).doesNotContain("asking sacct instead");

    Path elsewhere =
        Files.writeString(
            home.resolve("config.yaml"),
            Files.readString(login.site().configFile()).replace(url, url + "2"));
    assertThat(jobstats("", "web", "--keys", "--config", elsewhere.toString()).err())
        .contains("cannot prove who you are")
        .doesNotContain("HTTP");

    jobstats("", "web", "--revoke", key.substring(0, 8)).checked();
    assertThat(home.resolve(".config/jobstats/keys")).isEmptyDirectory();
  }

  @Test
  @Tag("full")
  void aBrowserGetsItsPlotsAndAKey() {
    Page page = CHROMIUM.page();
    page.navigate(url.replace("//", "//" + OTHER + ":" + SiteLogin.PASSWORD + "@") + "/gpus");
    page.navigate(url + "/keys");
    assertThat(page.evaluate("fetch('api/v1/jobs').then(answer => answer.status)")).isEqualTo(200);

    page.getByText("Make a key").click();
    assertThat(page.locator("[data-key]").textContent()).hasSize(64);
    Chromium.photograph(page, "keys");
  }

  @Test
  void mungeCountsAsSoonAsItAnswers() throws IOException {
    Visitor shell = login.explorer().shellOf(OWNER);
    assertThat(shell.get("/api/v1/jobs").text()).contains("cannot check MUNGE credentials");

    Files.createSymbolicLink(login.mungeSocket(), Path.of(LAB.variable("LAB_MUNGE_SOCKET")));
    try {
      assertThat(shell.get("/api/v1/jobs").status()).isEqualTo(200);
    } finally {
      Files.delete(login.mungeSocket());
    }
  }

  private static String newKey() {
    Visitor browser = login.browserOf(OWNER);
    Matcher key =
        Pattern.compile("data-key>(\\w{64})<")
            .matcher(browser.submit("/keys", browser.formToken()).text());
    assertThat(key.find()).as("the page shows a key").isTrue();
    return key.group(1);
  }

  private Run jobstats(String input, String... arguments) {
    return LAB.run(
        Stream.concat(Stream.of(login.site().bin("jobstats").toString()), Stream.of(arguments))
            .toList(),
        Map.of("HOME", home.toString()),
        input);
  }
}
