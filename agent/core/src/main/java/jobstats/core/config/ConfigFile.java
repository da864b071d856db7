package jobstats.core.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;

/** Finds the site's configuration. */
public final class ConfigFile {
  private static final Path SYSTEM = Path.of("/etc/jobstats/config.yaml");

  private ConfigFile() {}

  /** The first of the option, {@code $JOBSTATS_CONFIG}, the tree's own file and the system's. */
  public static Optional<Path> find(Optional<Path> option) {
    return option
        .or(
            () ->
                Optional.ofNullable(System.getenv("JOBSTATS_CONFIG"))
                    .filter(name -> !name.isEmpty())
                    .map(Path::of))
        // A file that cannot be examined is not taken to be absent.
        .or(
            () ->
                Stream.of(tree().resolve("etc/config.yaml"), SYSTEM)
                    .filter(file -> !Files.notExists(file))
                    .findFirst())
        .map(Path::toAbsolutePath);
  }

  /** The file's settings; none if there is no file. */
  public static Setting read(Optional<Path> file) {
    return file.map(YamlFile::read).orElseGet(() -> Setting.absent(SYSTEM.toString(), ""));
  }

  /** The installed tree: the JVM's launchers name it, and the native binary lies in its bin. */
  public static Path tree() {
    String named = System.getProperty("jobstats.tree");
    return named != null ? Path.of(named) : binary().resolve("../..").normalize();
  }

  /** This program's path. After an upgrade that is the new binary. */
  public static Path binary() {
    try {
      return Path.of(
          Files.readSymbolicLink(Path.of("/proc/self/exe")).toString().replace(" (deleted)", ""));
    } catch (IOException e) {
      throw Failure.of("cannot find this program through /proc/self/exe", e);
    }
  }
}
