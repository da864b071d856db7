package jobstats.lab.web;

import static jobstats.lab.web.WebLab.EXPLORER;
import static jobstats.lab.web.WebLab.LAB;
import static jobstats.lab.web.WebLab.MANAGER;
import static jobstats.lab.web.WebLab.OTHER;
import static jobstats.lab.web.WebLab.OWNER;
import static jobstats.lab.web.WebLab.SITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import jobstats.core.json.Json;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.Test;

class AccessIT {
  /**
   * Each route, its query, and its status for the owner, another user, a manager, the manager of
   * the job's account, and nobody.
   */
  private static final String WALK =
      """
      GET  /                               -                     303 303 303 303 303
      GET  /assets/{name}                  -                     200 200 200 200 200
      GET  /sign-in                        ?token=1              401 401 401 401 401
      GET  /jobs                           ?user=OWNER           200 403 200 200 401
      GET  /jobs/{id}                      -                     200 404 200 200 401
      GET  /jobs/{id}/compare              -                     200 404 200 200 401
      GET  /api/v1/jobs/{id}/compare       ?with={second}        200 404 200 200 401
      GET  /workflows                      ?user=OWNER           200 403 200 200 401
      GET  /api/v1/workflows               ?user=OWNER           200 403 200 200 401
      GET  /api/v1/workflows               ?user=*               403 403 200 200 401
      GET  /nodes                          -                     403 403 200 403 401
      GET  /api/v1/nodes                   -                     403 403 200 403 401
      GET  /usage                          -                     200 200 200 200 401
      GET  /usage                          ?user=OWNER           200 403 200 200 401
      GET  /usage/jobs                     ?user=OWNER           200 403 200 200 401
      GET  /usage/report                   ?user=OWNER           200 403 200 200 401
      GET  /usage/json                     ?user=OWNER           200 403 200 200 401
      GET  /api/v1/usage                   ?user=OWNER           200 403 200 200 401
      GET  /api/v1/usage                   ?user=*               403 403 200 200 401
      GET  /api/v1/usage/capacity          -                     403 403 200 403 401
      GET  /api/v1/usage/sums              ?user=OWNER           200 403 200 200 401
      GET  /api/v1/usage/report            ?user=OWNER           200 403 200 200 401
      GET  /api/v1/waits                   ?partition=main       200 200 200 200 401
      GET  /api/v1/usage/export            -                     403 403 200 403 401
      GET  /top                            ?user=OWNER           200 403 200 200 401
      GET  /api/v1/top                     ?user=OWNER           200 403 200 200 401
      GET  /jobs/{id}/bundle               -                     200 404 200 200 401
      GET  /gpus                           -                     200 200 200 200 401
      GET  /bundles                        -                     200 200 200 200 401
      GET  /bundles/view                   ?id={bundle}          200 404 404 404 401
      POST /bundles                        -                     400 400 400 400 401
      POST /bundles/{bundle}/delete        -                     303 404 404 404 401
      GET  /keys                           -                     200 200 200 200 401
      POST /keys                           -                     403 403 403 403 401
      POST /keys/{key}/revoke              -                     303 303 303 303 401
      POST /sign-out                       -                     303 303 303 303 401
      GET  /metrics                        -                     200 200 200 200 200
      GET  /api/v1/openapi.json            -                     200 200 200 200 200
      GET  /api/v1/routes                  -                     200 200 200 200 200
      GET  /api/v1/jobs                    ?user=OWNER           200 403 200 200 401
      GET  /api/v1/jobs                    ?user=*               403 403 200 200 401
      GET  /api/v1/jobs                    -                     200 200 200 200 401
      GET  /api/v1/jobs/{id}               -                     200 404 200 200 401
      GET  /api/v1/jobs/{id}/series        -                     200 404 200 200 401
      GET  /api/v1/jobs/{id}/waiting       -                     409 404 409 409 401
      GET  /api/v1/jobs/{id}/bundle        -                     200 404 200 200 401
      POST /api/v1/jobs/{id}/tags          ?mark=start&name=a    409 404 403 403 401
      POST /api/v1/links                   ?job={id}             200 404 200 200 401
      GET  /api/v1/keys                    -                     200 200 200 200 401
      POST /api/v1/keys                    -                     200 200 200 200 401
      POST /api/v1/keys/{key}/revoke       -                     200 200 200 200 401
      GET  /api/v1/clusters/gpu/list       -                     200 200 200 200 200
      GET  /api/v1/clusters/gpu/one        ?gpu_name=v100        200 200 200 200 200
      GET  /api/v1/clusters/nodes/one/gpu  ?node_name=n1         200 200 200 200 401
      """;

  @Test
  void everyRouteAnswersEachKindOfUserAsItShould() {
    long id = WebLab.storedJob().id();
    WebLab.set(id, Map.of("job_name", "the-private-name", "account", "managed"));
    long second = WebLab.storedJob().id();
    WebLab.set(second, Map.of("account", "managed"));
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                EXPLORER.shellOf(OWNER).get("/api/v1/usage").json().at("complete")
                    == Json.Word.TRUE);
    String bundle =
        EXPLORER
            .browserOf(OWNER)
            .upload("mine.json", WebLab.profile("7", 0))
            .header("Location")
            .replaceFirst(".*=", "");
    List<String[]> steps = WALK.lines().map(line -> line.split(" +", -1)).toList();
    assertThat(
            EXPLORER.stranger().get("/api/v1/routes").json().elements().stream()
                .map(
                    route ->
                        route.at("method").text().orElseThrow()
                            + " "
                            + route.at("path").text().orElseThrow()))
        .hasSameElementsAs(steps.stream().map(step -> step[0] + " " + step[1]).toList());

    List<String> users = List.of(OWNER, OTHER, MANAGER, WebLab.ACCOUNT_MANAGER, "");
    // The owner goes last, who deletes the bundle.
    for (int who = users.size() - 1; who >= 0; who--) {
      String user = users.get(who);
      Visitor browser = user.isEmpty() ? EXPLORER.stranger() : EXPLORER.browserOf(user);
      Visitor shell = user.isEmpty() ? EXPLORER.stranger() : EXPLORER.shellOf(user);
      for (String[] step : steps) {
        String target =
            (step[1] + (step[2].equals("-") ? "" : step[2]))
                .replace("{id}", Long.toString(id))
                .replace("{second}", Long.toString(second))
                .replace("{name}", "icon.svg")
                .replace("{bundle}", bundle)
                .replace("{key}", "all")
                .replace("OWNER", OWNER);
        boolean api = target.startsWith("/api/");
        Visitor.Reply reply =
            step[0].equals("GET")
                ? (api ? shell : browser).get(target)
                : api ? shell.post(target) : browser.submit(target, browser.formToken());
        assertThat(reply.status())
            .as("%s %s as '%s': %s %s", step[0], target, user, reply.text(), EXPLORER.log())
            .isEqualTo(Integer.parseInt(step[3 + who]));
        assertThat(reply.header("Content-Security-Policy")).startsWith("default-src 'none'");
        if (user.isEmpty() || user.equals(OTHER)) {
          assertThat(reply.text()).doesNotContain("the-private-name");
        }
      }
      assertThat(browser.get("/jobs").status()).as("after signing out").isEqualTo(401);
    }
  }

  @Test
  void aCredentialIsGoodOnceAndForOneRequestToOneServer() {
    String claim = "jobstats-web GET " + EXPLORER.url() + "/api/v1/jobs";
    Function<String, Visitor> showing =
        credential -> EXPLORER.stranger().with("Authorization", "Munge " + credential);
    Visitor once = showing.apply(EXPLORER.credential(OTHER, claim, 60));
    assertThat(once.get("/api/v1/jobs").status()).isEqualTo(200);
    assertThat(once.get("/api/v1/jobs").text()).contains("refused: replayed");
    for (String elsewhere :
        List.of(claim.replace("/jobs", "/keys"), claim.replace("127.0.0.1", "localhost"), "")) {
      assertThat(
              showing.apply(EXPLORER.credential(OTHER, elsewhere, 60)).get("/api/v1/jobs").status())
          .isEqualTo(401);
    }
    assertThat(showing.apply("MUNGE:AAAA:").get("/api/v1/jobs").status()).isEqualTo(401);
    Visitor late = showing.apply(EXPLORER.credential(OTHER, claim, 1));
    await().pollDelay(Duration.ofMillis(2100)).until(() -> true);
    assertThat(late.get("/api/v1/jobs").text()).contains("refused: expired");
  }

  @Test
  void aLinkWorksOnceAndLeadsToItsJob() {
    long id = WebLab.storedJob().id();
    String link =
        SITE.jobstats("web", Long.toString(id))
            .checked()
            .strip()
            .substring(EXPLORER.url().toString().length());
    Visitor.Reply first = EXPLORER.stranger().get(link);
    assertThat(first.header("Location")).startsWith("/jobs/" + id + "?");
    assertThat(first.header("Set-Cookie")).contains("HttpOnly", "SameSite=Lax");
    assertThat(EXPLORER.stranger().get(link).text()).contains("has been used, or has expired");
  }

  @Test
  void aKeyIsKeptHashedMakesNoMoreKeysAndCanBeRevoked() {
    String key = SITE.jobstats("web", "--api-key").checked().strip();
    Visitor script = EXPLORER.stranger().withKey(OWNER, key);
    assertThat(script.get("/api/v1/jobs").status()).isEqualTo(200);
    assertThat(script.post("/api/v1/keys").status()).isEqualTo(403);
    assertThat(script.post("/api/v1/links").status()).isEqualTo(403);
    assertThat(EXPLORER.stranger().withKey(MANAGER, key).get("/api/v1/jobs").status())
        .isEqualTo(401);
    assertThat(LAB.run("grep", "-r", key, EXPLORER.state().toString()).exit()).isEqualTo(1);
    assertThat(SITE.jobstats("web", "--keys").checked()).contains(key.substring(0, 8));
    SITE.jobstats("web", "--revoke", key).checked();
    assertThat(script.get("/api/v1/jobs").status()).isEqualTo(401);
  }

  @Test
  void aFormNeedsItsOwnBrowsersToken() {
    Visitor browser = EXPLORER.browserOf(OWNER);
    for (String token :
        List.of("", EXPLORER.browserOf(OWNER).formToken(), EXPLORER.browserOf(OTHER).formToken())) {
      assertThat(browser.submit("/sign-out", token).status()).isEqualTo(403);
    }
    assertThat(browser.get("/jobs").status()).isEqualTo(200);
  }

  @Test
  void aFormStaysGoodWhenItsUserSignsInAgainInThatBrowser() {
    Visitor first = EXPLORER.browserOf(OWNER);
    String token = first.formToken();

    Visitor second = signedInAgain(first, OWNER);
    assertThat(first.get("/jobs").status()).as("the old session").isEqualTo(401);
    Visitor.Reply out = second.submit("/sign-out", token);
    assertThat(out.status()).isEqualTo(303);

    Visitor third = signedInAgain(holding(out), OWNER);
    assertThat(third.formToken()).isEqualTo(token);
    assertThat(signedInAgain(third, OTHER).submit("/sign-out", token).status()).isEqualTo(403);
  }

  private static Visitor signedInAgain(Visitor browser, String user) {
    return holding(browser.get(EXPLORER.link(user).substring(EXPLORER.url().toString().length())));
  }

  private static Visitor holding(Visitor.Reply reply) {
    return EXPLORER.stranger().with("Cookie", reply.header("Set-Cookie").split(";", -1)[0]);
  }

  @Test
  void aProxyIsBelievedOnlyWithItsSecretAndWhereItIsConfigured() throws IOException {
    String secret = "0123456789abcdef0123";
    Site site = WebLab.site("proxied").set("server.link_lifetime", "1ms");
    site.set(
        "server.proxy",
        "{secret_file: " + Files.writeString(site.tree().resolve("secret"), secret + "\r\n") + "}");
    try (Explorer proxied = new Explorer(LAB, site, "http://%s/jobstats")) {
      Visitor named = proxied.stranger().with("X-Remote-User", MANAGER);
      assertThat(named.with("X-Jobstats-Secret", secret).get("/usage").text())
          .contains("Usage of", "href=\"/jobstats/gpus\"");
      assertThat(named.with("X-Jobstats-Secret", secret).get("/bundles").status()).isEqualTo(404);
      assertThat(named.with("X-Jobstats-Secret", secret + "4").get("/usage").status())
          .isEqualTo(401);
      assertThat(named.get("/usage").status()).isEqualTo(401);
      assertThat(
              proxied
                  .stranger()
                  .get(proxied.link(OWNER).substring(proxied.url().toString().length()))
                  .text())
          .contains("has expired");
    }
    assertThat(
            EXPLORER
                .stranger()
                .with("X-Remote-User", MANAGER)
                .with("X-Jobstats-Secret", secret)
                .get("/usage")
                .status())
        .isEqualTo(401);
  }

  @Test
  void theCommandTalksTlsToAServerThatItTrusts() {
    Site site = WebLab.site("secure");
    Path cert = site.tree().resolve("cert.pem");
    Path key = site.tree().resolve("key.pem");
    LAB.run(
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-subj",
            "/CN=lab",
            "-addext",
            "subjectAltName=IP:127.0.0.1",
            "-out",
            cert.toString(),
            "-keyout",
            key.toString())
        .checked();
    try (Explorer secure =
        new Explorer(
            LAB,
            site.set("server.tls", "{cert_file: " + cert + ", key_file: " + key + "}"),
            "https://%s")) {
      assertThat(site.jobstats("web").err()).contains("cannot trust", "server.ca_file");
      assertThat(site.set("server.ca_file", cert).jobstats("web").checked())
          .startsWith(secure.url() + "/sign-in?token=");
    }
  }

  @Test
  void aWaitingJobTellsOfOtherJobsOnlyToThoseWhoMaySeeThem() {
    long others = LAB.submit("true", "--hold", "--uid=nobody");
    long id =
        LAB.submit(
            "true", "--job-name=<b>mine", "--account=managed", "--dependency=afterok:" + others);
    String why = "/api/v1/jobs/" + id + "/waiting";
    try {
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThat(EXPLORER.shellOf(MANAGER).ok(why).text())
                      .contains("Its state is PENDING (JobHeldUser)", "after_action"));
      assertThat(EXPLORER.shellOf(OWNER).ok(why).text())
          .contains("does not show you its state", "\"can_start\":\"unknown\"")
          .doesNotContain("JobHeldUser");
      assertThat(EXPLORER.browserOf(OWNER).ok("/jobs/" + id).text())
          .contains(
              "Job " + others + " has to succeed",
              "&lt;b&gt;mine",
              "<code>scontrol update JobId=" + id,
              why)
          .doesNotContain("JobHeldUser");
      assertThat(EXPLORER.shellOf(OTHER).get(why).status()).isEqualTo(404);
      assertThat(EXPLORER.browserOf(OTHER).get("/jobs/" + id).status()).isEqualTo(404);
    } finally {
      LAB.run("scancel", "" + id, "" + others).checked();
    }
  }
}
