package jobstats.lab.web;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Lab;
import jobstats.lab.cluster.Site;
import org.awaitility.Awaitility;

/** A site's jobstats-web, on loopback. */
public final class Explorer implements AutoCloseable {
  private final Lab lab;
  private final Site site;
  private final URI url;
  private final Path munge;
  private final Process process;
  private final Thread cleanUp;

  /** Gives the site a server section, in which its own other keys stay, and starts the server. */
  public Explorer(Lab lab, Site site) {
    this(lab, site, "http://%s");
  }

  /** {@code form} makes the server's address of its host and port. */
  public Explorer(Lab lab, Site site, String form) {
    this(
        lab,
        site,
        form,
        "127.0.0.1:" + FreePorts.block(1),
        Path.of(lab.variable("LAB_MUNGE_SOCKET")));
  }

  /** A server at {@code address}, whose MUNGE socket need not exist. */
  public Explorer(Lab lab, Site site, String form, String address, Path munge) {
    this.munge = munge;
    this.lab = lab;
    this.site = site;

    url = URI.create(form.formatted(address));
    site.set("server.listen", address)
        .set("server.url", url)
        .set("server.state_dir", state())
        .set("server.munge_socket", munge);
    ProcessBuilder builder =
        new ProcessBuilder(site.bin("jobstats-web").toString())
            .redirectErrorStream(true)
            .redirectOutput(logFile().toFile());
    builder.environment().clear();
    builder.environment().put("TZ", Lab.ZONE.getId());
    try {
      process = builder.start();
    } catch (IOException e) {
      throw Failure.of("cannot start jobstats-web", e);
    }
    cleanUp = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(cleanUp);
    Awaitility.await("jobstats-web")
        .atMost(Duration.ofMinutes(2))
        .pollInSameThread()
        .until(() -> !process.isAlive() || log().contains("serving "));
    if (!process.isAlive()) {
      throw new Failure("jobstats-web did not start: " + log());
    }
  }

  public URI url() {
    return url;
  }

  public Path state() {
    return site.tree().resolve("state");
  }

  public String log() {
    return TextFile.readUtf8(logFile(), 16 << 20);
  }

  /** Someone who proves nothing. */
  public Visitor stranger() {
    return new Visitor(url, (_, _) -> Map.of());
  }

  /** A Unix user at a shell, who shows a new MUNGE credential with each request. */
  public Visitor shellOf(String user) {
    return new Visitor(
        url,
        (method, target) ->
            Map.of(
                "Authorization",
                "Munge " + credential(user, "jobstats-web " + method + " " + url + target, 60)));
  }

  /** A Unix user who has followed a sign-in link. */
  public Visitor browserOf(String user) {
    String cookie =
        stranger().get(link(user).substring(url.toString().length())).header("Set-Cookie");
    return stranger().with("Cookie", cookie.substring(0, cookie.indexOf(';')));
  }

  public String link(String user) {
    return shellOf(user).post("/api/v1/links").json().at("url").text().orElseThrow();
  }

  /** A credential that the real munged gives that user. Only root can be another user. */
  public String credential(String user, String payload, int seconds) {
    List<String> command = new ArrayList<>();
    if (!user.equals(System.getProperty("user.name"))) {
      command.addAll(List.of("setpriv", "--reuid=" + user));
    }
    command.addAll(
        List.of("munge", "--socket=" + lab.variable("LAB_MUNGE_SOCKET"), "--ttl=" + seconds));
    return lab.run(command, lab.environment(), payload).checked().strip();
  }

  /** Another server at the address of this one, which has stopped. */
  public Explorer restarted() {
    return new Explorer(lab, site, "http://%s", url.getAuthority(), munge);
  }

  /** As a power cut would. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  public long pid() {
    return process.pid();
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(cleanUp);
    process.destroy();
    process.onExit().join();
  }

  private Path logFile() {
    return site.tree().resolve("web.log");
  }
}
