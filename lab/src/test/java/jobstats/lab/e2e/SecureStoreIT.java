package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.MetricsServer;
import jobstats.lab.metrics.NginxKind;
import jobstats.lab.synthetic.SyntheticJob;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The product reads Prometheus through nginx, with certificates from a private authority. */
@Execution(ExecutionMode.CONCURRENT)
class SecureStoreIT {
  private static final String CERTIFICATE = "cert_file: %1$s/client.pem, key_file: %1$s/client.key";
  private static final String BASIC =
      "username: " + NginxKind.USER + ", password_file: %1$s/password";
  private static final String BEARER = "bearer_token_file: %1$s/token";

  @TempDir private static Path files;
  private static NginxKind gate;
  private static MetricsServer nginx;
  private static SyntheticJob job;

  @AutoClose
  private final Site site =
      SharedLab.siteForPastJobs()
          .set("prometheus.url", gate.url())
          .set("prometheus.ca_file", files.resolve("ca.pem"))
          .set("prometheus.headers", "{X-Scope-OrgID: " + NginxKind.TENANT + "}")
          .set("prometheus.auth", auth(CERTIFICATE, BASIC));

  @BeforeAll
  static void start() throws IOException {
    certify("ca", "-newkey rsa:2048");
    certify("stranger", "-newkey rsa:2048");
    String signed = " -CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE";
    certify("server", "-newkey rsa:2048 -addext subjectAltName=IP:127.0.0.1" + signed);
    certify("client", "-newkey ec -pkeyopt ec_paramgen_curve:P-256" + signed);
    certify("rsa", "-newkey rsa:2048" + signed);
    Files.writeString(files.resolve("password"), NginxKind.PASSWORD + "\r\n");
    Files.writeString(files.resolve("token"), NginxKind.TOKEN + "\n");
    gate = new NginxKind(SharedLab.prometheus().url(), FreePorts.block(1), files);
    nginx = MetricsServer.start(gate);
    job = SharedLab.pastJob();
  }

  @AfterAll
  static void stop() {
    nginx.close();
  }

  @Test
  void checkTellsWhetherUsersCanReadWhatPrivateDataHides() {
    site.set("prometheus.user_auth", auth(CERTIFICATE, BEARER));
    String chmod = "chmod %s " + files + " " + files + "/token " + files + "/client.key";

    SharedLab.lab().run("sh", "-c", chmod.formatted("go+rX")).checked();
    assertThat(site.jobstats("check").out())
        .containsPattern("warning +privacy .*everyone can read a credential");
    SharedLab.lab().run("sh", "-c", chmod.formatted("go-rx")).checked();
    assertThat(site.jobstats("check").out()).containsPattern("pass +privacy");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CERTIFICATE + ", " + BASIC,
        CERTIFICATE + ", " + BEARER,
        "cert_file: %1$s/rsa.pem, key_file: %1$s/rsa.key, " + BEARER
      })
  void signsIn(String keys) {
    site.set("prometheus.auth", auth(keys));
    Comments.assertSummarises("JS1:" + ask().checked().strip(), job);
  }

  @Test
  void theWorkerAndUsersHaveCredentialsOfTheirOwn() {
    SyntheticJob ended = SharedLab.pastJob();
    site.set("prometheus.user_auth", auth(CERTIFICATE));
    assertRefused("HTTP 401");
    site.epilog(ended.id()).checked();
    Comments.assertSummarises(SharedLab.awaitComment(ended.id()), ended);

    site.set("prometheus.auth", "{}").set("prometheus.user_auth", auth(CERTIFICATE, BEARER));
    Comments.assertSummarises("JS1:" + ask().checked().strip(), job);
  }

  @Test
  void trustsNoOtherAuthority() {
    site.set("prometheus.ca_file", files.resolve("stranger.pem"));
    assertRefused("prometheus.ca_file");
  }

  @Test
  void trustsNoCertificateForAnotherName() {
    site.set("prometheus.url", gate.url().toString().replace("127.0.0.1", "localhost"));
    assertRefused("TLS handshake");
  }

  @Test
  void saysThatACertificateIsWanted() {
    site.set("prometheus.auth", auth(BASIC));
    assertRefused("No required SSL certificate");
  }

  @Test
  void saysThatATenantIsWanted() {
    site.set("prometheus.headers", "{}");
    assertRefused("no org id");
  }

  @Test
  void pointsAtTheUrlWhenThePrefixIsMissing() {
    site.set("prometheus.url", gate.url().resolve("/"));
    assertRefused("prometheus.url");
  }

  private Run ask() {
    return site.jobstats(Long.toString(job.id()), "-b", "-f");
  }

  private void assertRefused(String why) {
    Run run = ask();
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(why).doesNotContain(NginxKind.PASSWORD, NginxKind.TOKEN);
  }

  private static String auth(String... keys) {
    return "{" + String.join(", ", keys).formatted(files) + "}";
  }

  private static void certify(String name, String options) {
    SharedLab.lab()
        .run(
            "sh",
            "-c",
            "cd %1$s && openssl req -x509 -nodes -days 2 -subj /CN=%2$s -keyout %2$s.key -out %2$s.pem %3$s"
                .formatted(files, name, options))
        .checked();
  }
}
