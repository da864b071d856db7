package jobstats.cli.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import jobstats.core.fault.Failure;
import jobstats.core.file.AtomicFile;

/** Replaces a file that Prometheus reads under an account of its own, whatever the umask. */
public final class PublicFile {
  private PublicFile() {}

  public static void replace(Path file, String text) {
    Path directory = file.toAbsolutePath().resolveSibling(".").normalize();
    try {
      if (Files.notExists(directory)) {
        Files.setPosixFilePermissions(
            Files.createDirectories(directory), PosixFilePermissions.fromString("rwxr-xr-x"));
      }
    } catch (IOException e) {
      throw Failure.of("cannot create " + directory, e);
    }
    AtomicFile.replace(file, text.getBytes(UTF_8), "rw-r--r--");
  }
}
