package jobstats.web;

import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import jobstats.core.config.Config;
import jobstats.core.config.ServerConfig;
import jobstats.service.program.Invocation;
import jobstats.service.program.Program;
import jobstats.service.program.Shutdown;
import jobstats.web.http.SocketUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code jobstats-web}, which serves until it gets a signal. */
@Command(
    name = "jobstats-web",
    description = "Serve the job explorer, the JSON API and energy bundles.")
public final class Main implements Program.Task {
  @Option(
      names = "--update-socket",
      paramLabel = "DIR",
      description =
          "Give jobstats-web.socket the address of server.listen, by a drop-in under DIR, and"
              + " exit.")
  private @Nullable Path units;

  public static void main(String[] words) {
    Program.launch(new Main(), words);
  }

  @Override
  public boolean run(Invocation invocation) throws InterruptedException {
    if (units != null) {
      Config site = Config.load(invocation.configOption().or(SocketUnit::serviceConfig));
      SocketUnit.update(units, ServerConfig.of(site).listen());
      return true;
    }
    Shutdown shutdown = new Shutdown(Duration.ofSeconds(10));
    try (WebServer server =
        new WebServer(invocation.config(), invocation.log(), InstantSource.system())) {
      invocation.log().info("serving " + server.url());
      shutdown.await();
    }
    return true;
  }
}
