package jobstats.lab.web;

import static jobstats.lab.web.WebLab.LAB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jobstats.core.config.ServerUrl;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.Executable;
import jobstats.lab.cluster.FreePorts;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The port while the server is down. The virtual machine's test has a real systemd. */
class HeldPortIT {
  private final int port = FreePorts.block(2);
  private final String address = "127.0.0.1:" + port;

  @Test
  void systemdAcceptsTheUnits(@TempDir Path directory) throws IOException {
    List<String> verify = new ArrayList<>(List.of("systemd-analyze", "verify"));
    for (String kind : List.of(".service", ".socket", "-address.service", "-stopped.service")) {
      String unit = Files.readString(Checkout.root().resolve("systemd/jobstats-web" + kind));
      verify.add(
          Files.writeString(
                  directory.resolve("jobstats-web" + kind),
                  unit.replace("/usr/bin/", Checkout.dist() + "/bin/"))
              .toString());
    }

    Run run = Run.of(verify, Map.of("PATH", "/usr/bin:/bin"), "");

    assertThat(run.checked() + run.err()).doesNotContain("jobstats-web");
    assertThat(directory.resolve("jobstats-web.socket"))
        .content()
        .contains("ListenStream=" + ServerUrl.USUAL_LISTEN + "\n");
  }

  /** A script stands in for systemctl, and names the configuration as a site's drop-in would. */
  @Test
  void theSocketFollowsTheConfiguration(@TempDir Path directory) throws IOException {
    Site site = site("socket-unit");
    Path config = directory.resolve("own.yaml");
    Path calls = Files.createFile(directory.resolve("calls"));
    Executable.write(
        directory.resolve("systemctl"),
        "#!/bin/sh\nif [ $1 = show ]; then echo Environment=JOBSTATS_CONFIG=%s; else echo $* >>%s; fi\n"
            .formatted(config, calls));
    Files.writeString(
        config, Files.readString(site.configFile()).replace(address, "'[::1]:" + port + "'"));

    for (int start = 0; start < 2; start++) {
      LAB.run(
              List.of(site.bin("jobstats-web").toString(), "--update-socket", directory.toString()),
              Map.of("PATH", directory.toString()),
              "")
          .checked();
    }

    assertThat(directory.resolve("jobstats-web.socket.d/10-listen.conf"))
        .content()
        .endsWith("ListenStream=\nListenStream=[0:0:0:0:0:0:0:1]:" + port + "\n");
    assertThat(calls).hasContent("daemon-reload\ntry-restart --no-block jobstats-web.socket");
  }

  @Test
  @Tag("full")
  void anInheritedSocketOutlivesAStopAndACrash() throws IOException {
    Site site = site("inherited");
    Visitor visitor = new Visitor(URI.create("http://" + address), (_, _) -> Map.of());
    Process holder = activate(site, port, "for run in 1 2 3; do \"$0\"; done");
    try {
      for (boolean crash : List.of(false, true)) {
        assertThat(visitor.get("/api/v1/routes").status()).isEqualTo(200);
        ProcessHandle server = holder.children().findFirst().orElseThrow();
        assertThat(crash ? server.destroyForcibly() : server.destroy()).isTrue();
        server.onExit().join();

        assertThatThrownBy(
                () -> new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close())
            .isInstanceOf(BindException.class);
      }
      assertThat(visitor.get("/api/v1/routes").status()).isEqualTo(200);
      assertThat(site.tree().resolve("web.log")).content().contains("serving http://" + address);
    } finally {
      end(holder);
    }
  }

  @Test
  @Tag("full")
  void aSocketOnAnotherAddressIsAnError() throws Exception {
    Site site = site("mismatched");
    Process server = activate(site, port + 1, "exec \"$0\"");
    try {
      assertThat(server.waitFor(Duration.ofMinutes(2))).isTrue();
      assertThat(server.exitValue()).isEqualTo(1);
      assertThat(site.tree().resolve("web.log"))
          .content()
          .contains(
              "listens on 127.0.0.1:" + (port + 1) + ", but server.listen asks for " + address);
    } finally {
      end(server);
    }
  }

  @Test
  void theCommandsSendNothingToAnotherUsersPort() throws IOException {
    Site site = site("taken").set("server.munge_socket", LAB.variable("LAB_MUNGE_SOCKET"));
    assertThat(site.jobstats("web").err()).contains("cannot reach jobstats-web");

    Path log = site.tree().resolve("listener.log");
    Process listener =
        new ProcessBuilder(
                "setpriv",
                "--reuid=54321",
                "systemd-socket-activate",
                "--listen=" + address,
                "true")
            .redirectError(log.toFile())
            .start();
    try {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> Files.readString(log).contains("Listening"));

      assertThat(site.jobstats("web").err()).contains("is held by the user 54321");
      assertThat(listener.isAlive()).as("it ends at the first connection").isTrue();
    } finally {
      end(listener);
    }
  }

  private Site site(String name) {
    Site site = WebLab.site(name);
    return site.set("server.listen", address).set("server.state_dir", site.tree().resolve("state"));
  }

  /** Runs a script whose $0 is the server, with a listening socket as its standard input. */
  private static Process activate(Site site, int port, String script) throws IOException {
    Process process =
        new ProcessBuilder(
                "systemd-socket-activate",
                "--inetd",
                "--listen=127.0.0.1:" + port,
                "sh",
                "-c",
                "exec >&2; " + script,
                site.bin("jobstats-web").toString())
            .redirectError(site.tree().resolve("web.log").toFile())
            .start();
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    return process;
  }

  private static void end(Process process) {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
  }
}
