package jobstats.core.config;

import java.nio.file.Path;

/** The caller's home directory. */
public final class Home {
  private Home() {}

  /** {@code $HOME}, else the passwd entry. */
  public static Path directory() {
    String home = System.getenv("HOME");
    return Path.of(home == null || home.isEmpty() ? System.getProperty("user.home", "/") : home);
  }
}
