package jobstats.core.config;

import java.nio.file.Files;
import java.nio.file.Path;
import jobstats.core.file.TextFile;

/** The release and commit of the installed tree. */
public final class Version {
  private Version() {}

  public static String current() {
    Path file = ConfigFile.tree().resolve("VERSION");
    return Files.exists(file)
        ? TextFile.readUtf8(file, 1024).strip()
        : "(outside its installed tree)";
  }
}
