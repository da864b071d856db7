package jobstats.lab.bench;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import jobstats.core.fault.Failure;

/** Finds the suites among this package's classes. */
final class Suites {
  private static final String ENDING = "Suite.class";

  private Suites() {}

  /** By the name that the command line gives each. */
  static SortedMap<String, Suite> find() {
    SortedMap<String, Suite> suites = new TreeMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory(), "?*" + ENDING)) {
      for (Path file : files) {
        String stem = String.valueOf(file.getFileName()).replace(ENDING, "");
        suites.put(
            stem.replaceAll("(?<=.)(?=[A-Z])", "-").toLowerCase(Locale.ROOT),
            Class.forName(Suite.class.getPackageName() + "." + stem + "Suite")
                .asSubclass(Suite.class)
                .getDeclaredConstructor()
                .newInstance());
      }
    } catch (IOException | URISyntaxException | ReflectiveOperationException e) {
      throw new Failure("cannot list the suites: " + e, e);
    }
    return suites;
  }

  private static Path directory() throws URISyntaxException {
    return Path.of(Objects.requireNonNull(Suite.class.getResource(ENDING)).toURI().resolve("."));
  }
}
