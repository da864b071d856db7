package jobstats.lab.cluster;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jobstats.core.process.Command;

/** The tools from npm that check our dashboards and our OpenAPI document. */
public final class SchemaTools {
  private SchemaTools() {}

  /** The {@code node_modules} that has them, which is filled on first use. */
  public static synchronized Path modules() {
    return Path.of(
        new Command(
                List.of(Checkout.root() + "/scripts/lab/schemas"),
                System.getenv(),
                Duration.ofMinutes(9))
            .run()
            .strip());
  }

  /** Runs one of them, with nothing sent to its makers. */
  public static Run run(String tool, String... arguments) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("REDOCLY_TELEMETRY", "off");
    environment.put("REDOCLY_SUPPRESS_UPDATE_NOTICE", "true");
    return Run.of(
        Stream.concat(Stream.of(modules() + "/.bin/" + tool), Stream.of(arguments)).toList(),
        environment,
        "");
  }
}
