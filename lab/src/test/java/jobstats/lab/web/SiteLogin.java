package jobstats.lab.web;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Site;
import jobstats.lab.metrics.Nginx;

/** A site without MUNGE, behind a real nginx that has the configuration of docs/sign-in.md. */
final class SiteLogin implements AutoCloseable {
  private static final String SECRET = "0123456789abcdef0123";
  static final String PASSWORD = "sesame";

  private final Site site;
  private final Process nginx;
  private final Explorer explorer;

  /** nginx knows the passwords of {@code users}. */
  SiteLogin(String name, String... users) throws IOException {
    site = WebLab.site(name);
    int port = FreePorts.block(2);
    String front = "127.0.0.1:" + port;
    String back = "127.0.0.1:" + (port + 1);
    Path directory = Files.createDirectory(site.tree().resolve("nginx"));
    site.set(
        "server.proxy",
        "{secret_file: " + Files.writeString(directory.resolve("secret"), SECRET) + "}");
    explorer = new Explorer(WebLab.LAB, site, "http://" + front + "/jobstats", back, mungeSocket());

    Files.writeString(
        directory.resolve("jobstats-secret.conf"),
        "proxy_set_header X-Jobstats-Secret " + SECRET + ";");
    Files.write(
        directory.resolve("users"),
        Stream.of(users).map(user -> user + ":{PLAIN}" + PASSWORD).toList());
    String documented =
        Files.readString(Checkout.root().resolve("docs/sign-in.md"))
            .split("```nginx\n", -1)[1]
            .split("```", -1)[0];
    String locations =
        documented.replace("/etc/nginx", directory.toString()).replace("127.0.0.1:8490", back);
    nginx =
        new ProcessBuilder(
                Nginx.prepare(directory, "server { listen %s; %s }".formatted(front, locations)))
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("log").toFile())
            .start();
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .until(() -> explorer.stranger().get("/api/v1/routes").status() == 200);
  }

  Site site() {
    return site;
  }

  Explorer explorer() {
    return explorer;
  }

  /** Where the server and the commands look for munged, in vain. */
  Path mungeSocket() {
    return site.tree().resolve("munge.socket");
  }

  /** Someone who has given nginx their password. */
  Visitor browserOf(String user) {
    return explorer.stranger().withKey(user, PASSWORD).with("Sec-Fetch-Site", "same-origin");
  }

  @Override
  public void close() {
    nginx.destroy();
    explorer.close();
  }
}
