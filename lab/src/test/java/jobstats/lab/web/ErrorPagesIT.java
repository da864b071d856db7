package jobstats.lab.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static jobstats.lab.web.WebLab.EXPLORER;
import static jobstats.lab.web.WebLab.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import jobstats.lab.cluster.Site;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a user is told when something is wrong, and where they can go from there. */
@Tag("full")
class ErrorPagesIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  @Test
  void noAnswerShowsTheSitesSetUp() throws IOException {
    SyntheticJob stored = WebLab.storedJob();
    SyntheticJob running = WebLab.storedJob();
    WebLab.set(running.id(), Map.of("time_end", 0, "state", 1, "admin_comment", ""));
    Site site = WebLab.site("discreet");
    Path token = Files.writeString(site.tree().resolve("secret-token"), "token\n");
    LAB.sql(
        "CREATE USER secret_reader@'127.0.0.1' IDENTIFIED BY 'lab'; GRANT SELECT ON *.* TO"
            + " secret_reader@'127.0.0.1'");
    Path login =
        Files.writeString(
            site.tree().resolve("secret.cnf"),
            "[client]\nhost=127.0.0.1\nport=%s\nuser=secret_reader\npassword=lab\n"
                .formatted(LAB.variable("LAB_DB_PORT")));
    site.set("prometheus.auth", "{bearer_token_file: " + token + "}")
        .set("server.database_option_file", login);
    List<String> paths =
        new ArrayList<>(
            List.of("/jobs?user=*", "/top", "/usage", "/usage/report", "/workflows", "/nodes"));
    for (long id : List.of(stored.id(), running.id())) {
      Stream.of("", "/series", "/compare", "/bundle")
          .forEach(part -> paths.add("/jobs/" + id + part));
    }

    try (Explorer explorer = new Explorer(LAB, site)) {
      Visitor manager = explorer.browserOf(WebLab.MANAGER);
      Files.delete(token);
      assertThat(answers(manager, paths))
          .anyMatch(text -> text.contains("Prometheus is unreachable"))
          .noneMatch(text -> text.contains("Asking Prometheus failed"))
          .allSatisfy(
              text -> assertThat(text).doesNotContain("secret", "prometheus.", "127.0.0.1"));

      LAB.sql("DROP USER secret_reader@'127.0.0.1'; KILL USER secret_reader");
      assertThat(manager.get("/api/v1/jobs").text()).contains("database cannot be read");
      assertThat(answers(manager, paths))
          .allSatisfy(
              text -> assertThat(text).doesNotContain("secret", "prometheus.", "127.0.0.1"));
      assertThat(explorer.log()).contains(token.toString(), login.toString());
    } finally {
      WebLab.set(running.id(), Map.of("time_end", running.end(), "state", 3));
    }
  }

  @Test
  void anErrorPageLeadsBackToWhereTheUserWas() {
    Page page = CHROMIUM.page();
    page.navigate(EXPLORER.link(WebLab.OWNER));
    String usage = EXPLORER.url() + "/usage?by=partition";
    page.navigate(usage);
    page.getByLabel("Go to a job").fill("99999999");
    page.keyboard().press("Enter");
    assertThat(page.locator("h1")).hasText("Not found");
    Chromium.photograph(page, "not-found");
    page.getByText("Back to where you were").click();
    assertThat(page).hasURL(usage);

    page.navigate(EXPLORER.url() + "/api/v1/usage/report?from=never");
    assertThat(page.locator("[data-problem]")).containsText("must be a date");
    page.navigate(EXPLORER.url() + "/nowhere");
    assertThat(page.locator("header")).containsText("Usage");
  }

  private static List<String> answers(Visitor visitor, List<String> paths) {
    return paths.stream()
        .flatMap(path -> Stream.of(path, "/api/v1" + path))
        .map(
            path ->
                CompletableFuture.supplyAsync(
                    () -> path + ": " + visitor.get(path).text(), Thread.ofVirtual()::start))
        .toList()
        .stream()
        .map(CompletableFuture::join)
        .toList();
  }
}
