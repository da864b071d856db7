package jobstats.lab.web;

import static jobstats.lab.web.WebLab.EXPLORER;
import static jobstats.lab.web.WebLab.LAB;
import static jobstats.lab.web.WebLab.OTHER;
import static jobstats.lab.web.WebLab.SITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.FreePorts;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The Open OnDemand app under Debian's Passenger, which runs as each user as in the portal. */
@Tag("full")
class OnDemandIT {
  private static final String SECOND = "nobody";

  @Test
  void eachUserIsSignedInToTheirOwnJobAlone() throws IOException {
    Map<String, Long> jobs = Map.of(OTHER, jobOf(OTHER), SECOND, jobOf(SECOND));
    for (String user : jobs.keySet()) {
      String another = user.equals(OTHER) ? SECOND : OTHER;
      try (Portal portal = new Portal(user, SITE.bin("jobstats"))) {
        Visitor visitor = portal.visitor.with("X-Forwarded-User", another);
        for (String path :
            List.of("", "/" + jobs.get(user), "/" + LAB.cluster() + "/" + jobs.get(user))) {
          String link = visitor.get(path).header("Location");
          assertThat(link).startsWith(EXPLORER.url() + "/sign-in?token=");
          Visitor.Reply entry =
              EXPLORER.stranger().get(link.substring(EXPLORER.url().toString().length()));
          Visitor browser =
              EXPLORER.stranger().with("Cookie", entry.header("Set-Cookie").split(";", -1)[0]);

          assertThat(browser.ok(entry.header("Location")).text())
              .contains("job-of-" + user)
              .doesNotContain("job-of-" + another);
          assertThat(browser.get("/jobs/" + jobs.get(another)).status()).isEqualTo(404);
        }
        Visitor.Reply refused = visitor.get("/" + jobs.get(another));
        assertThat(refused.status()).isEqualTo(422);
        assertThat(refused.text()).contains("not yours", "All my jobs");
      }
    }
  }

  @Test
  void withoutMungeItLeadsToTheSitesLogin() throws IOException {
    long id = jobOf(OTHER);
    try (SiteLogin login = new SiteLogin("portal-login", OTHER);
        Portal portal = new Portal(OTHER, login.site().bin("jobstats"))) {
      String jobs = login.explorer().url() + "/jobs/";

      assertThat(portal.visitor.get("/" + id).header("Location")).isEqualTo(jobs + id);
      assertThat(login.browserOf(OTHER).ok("/jobs/" + id).text()).contains("job-of-" + OTHER);
      assertThat(portal.visitor.get("/far/7+1").header("Location"))
          .isEqualTo(jobs + "7%2B1?cluster=far");
    }
  }

  /** A script stands in for the command, to show its arguments and to fail. */
  @Test
  void idsStayTextAndFaultsBecomePages() throws IOException {
    Path command =
        Files.writeString(
            LAB.directory().resolve("portal-command"),
            """
            #!/bin/sh
            case $2 in
              1) exec sleep 100 ;;
              2) echo 'jobstats: <b>broken' >&2; exit 1 ;;
              3) echo 'javascript:1' ;;
              *) echo "https://explorer.invalid/$*" | tr ' ' , ;;
            esac
            """);
    LAB.run("chmod", "755", command.toString()).checked();
    try (Portal portal = new Portal(OTHER, command)) {
      Visitor visitor = portal.visitor;
      Map.of(
              "/4711_3",
              "4711_3",
              "/4711+1",
              "4711+1",
              "/4711%2B1/",
              "4711+1",
              "/4711.batch?a=b",
              "4711",
              "/a-b/4711",
              "--cluster=a-b,4711")
          .forEach(
              (path, words) ->
                  assertThat(visitor.get(path).header("Location"))
                      .isEqualTo("https://explorer.invalid/web," + words));
      for (String path :
          List.of("/--api-key", "/--config=x/7", "/7;id", "/7%0A", "/a/b/7", "/%FF", "/1e3")) {
        assertThat(visitor.get(path).status()).as(path).isEqualTo(400);
      }
      assertThat(visitor.get("/1").text()).contains("did not answer within 15 seconds");
      assertThat(visitor.get("/2").text()).contains("&#60;b&#62;broken");
      assertThat(visitor.get("/3").text()).contains("gave no link");
      Files.delete(command);
      assertThat(visitor.get("/7").text()).contains("cannot run the jobstats command");
    }
  }

  private static long jobOf(String user) {
    long id = WebLab.storedJob().id();
    WebLab.set(id, Map.of("id_user", WebLab.uid(user), "job_name", "job-of-" + user));
    return id;
  }

  /** One user's Passenger, which reports to nobody and downloads nothing. */
  private static final class Portal implements AutoCloseable {
    private final Visitor visitor;
    private final Process passenger;

    Portal(String user, Path command) throws IOException {
      Path home = Files.createTempDirectory(LAB.directory(), "pun");
      LAB.run("cp", "-r", Checkout.root() + "/integrations/ondemand/jobstats", home + "/app")
          .checked();
      LAB.run("chown", "-R", user, home.toString()).checked();
      int port = FreePorts.block(1);
      String options =
          """
          passenger start --engine builtin --address 127.0.0.1 --port %d --environment production
          --disable-anonymous-telemetry --disable-security-update-check --no-install-runtime --no-compile-runtime
          """
              .formatted(port);
      ProcessBuilder builder =
          new ProcessBuilder(
              "setpriv",
              "--reuid=" + user,
              "--regid=" + LAB.run("id", "-g", user).checked().strip(),
              "--clear-groups");
      builder.command().addAll(List.of(options.strip().split("\\s+", -1)));
      builder.environment().clear();
      builder
          .environment()
          .putAll(
              Map.of(
                  "PATH",
                  "/usr/bin:/bin",
                  "HOME",
                  home.toString(),
                  "TMPDIR",
                  home.toString(),
                  "JOBSTATS_COMMAND",
                  command.toString(),
                  "PASSENGER_DOWNLOAD_NATIVE_SUPPORT_BINARY",
                  "0",
                  "PASSENGER_COMPILE_NATIVE_SUPPORT_BINARY",
                  "0"));
      Path log = home.resolve("log");
      passenger =
          builder
              .directory(home.resolve("app").toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      visitor =
          new Visitor(
              URI.create("http://127.0.0.1:" + port + "/pun/sys/jobstats"), (_, _) -> Map.of());
      await()
          .atMost(Duration.ofMinutes(2))
          .ignoreExceptions()
          .until(() -> !passenger.isAlive() || visitor.get("/none").status() > 0);
      assertThat(passenger.isAlive()).as(Files.readString(log)).isTrue();
    }

    @Override
    public void close() {
      passenger.destroy();
      passenger.onExit().join();
    }
  }
}
