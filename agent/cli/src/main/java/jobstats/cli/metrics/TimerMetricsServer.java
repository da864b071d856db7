package jobstats.cli.metrics;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.cli.status.StatusFile;
import jobstats.cli.targets.TargetFile;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.file.TextFile;
import jobstats.core.http.TextServer;
import jobstats.core.http.TextServer.TextReply;

/** Serves the files that the timers leave: their metrics, and the lists of targets. */
final class TimerMetricsServer implements AutoCloseable {
  private static final Pattern TARGETS = Pattern.compile("/targets/(\\w[\\w.-]*)\\.json");
  private static final int MOST_CONNECTIONS = 32;

  private final Path targets;
  private final List<Path> directories;
  private final Log log;
  private final TextServer server;

  TimerMetricsServer(InetSocketAddress address, Path targets, List<Path> others, Log log) {
    this.targets = targets;
    this.directories = Stream.concat(Stream.of(targets), others.stream()).distinct().toList();
    this.log = log;
    try {
      server = new TextServer(address, MOST_CONNECTIONS, this::answer);
    } catch (IOException e) {
      throw Failure.of("cannot listen on port " + address.getPort() + " (--listen)", e);
    }
  }

  int port() {
    return server.port();
  }

  @Override
  public void close() {
    server.close();
  }

  private TextReply answer(String path) {
    Optional<Path> list =
        Optional.of(TARGETS.matcher(path))
            .filter(Matcher::matches)
            .map(name -> new TargetFile(targets, name.group(1)).path())
            .filter(Files::exists);
    try {
      if (path.equals("/metrics")) {
        return TextReply.plain(200, metrics());
      }
      return list.isPresent()
          ? new TextReply(200, "application/json", read(list.get()))
          : TextReply.plain(
              404,
              "There are /metrics, and /targets/CLUSTER.json once `jobstats targets` has run.\n");
    } catch (Failure e) {
      // A scrape that fails raises an alert; one without the guard's series would not.
      log.warn(Failure.reason(e));
      return TextReply.plain(500, "A file cannot be read. See journalctl -u jobstats-metrics.\n");
    }
  }

  /** Without comments, as each cluster's file repeats them and the format allows them only once. */
  private String metrics() {
    return directories.stream()
        .flatMap(directory -> statusFiles(directory).stream())
        .flatMap(file -> read(file).lines())
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .sorted()
        .map(line -> line + "\n")
        .collect(Collectors.joining());
  }

  private static List<Path> statusFiles(Path directory) {
    try (Stream<Path> files = Files.list(directory)) {
      return files.filter(file -> file.toString().endsWith(StatusFile.SUFFIX)).toList();
    } catch (NoSuchFileException _) {
      return List.of();
    } catch (IOException e) {
      throw Failure.of("cannot read " + directory, e);
    }
  }

  private static String read(Path file) {
    return TextFile.readUtf8(file, TargetFile.MAX_BYTES);
  }
}
