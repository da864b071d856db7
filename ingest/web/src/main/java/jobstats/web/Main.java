package jobstats.web;

import java.time.Duration;
import java.time.InstantSource;
import jobstats.service.program.Invocation;
import jobstats.service.program.Program;
import jobstats.service.program.Shutdown;
import picocli.CommandLine.Command;

/** {@code jobstats-web}, which serves until it gets a signal. */
@Command(
    name = "jobstats-web",
    description = "Serve the job explorer, the JSON API and energy bundles.")
public final class Main implements Program.Task {
  public static void main(String[] words) {
    Program.launch(new Main(), words);
  }

  @Override
  public boolean run(Invocation invocation) throws InterruptedException {
    try (Shutdown shutdown = new Shutdown(Duration.ofSeconds(10));
        WebServer server =
            new WebServer(invocation.config(), invocation.log(), InstantSource.system())) {
      invocation.log().info("serving " + server.url());
      shutdown.await();
    }
    return true;
  }
}
