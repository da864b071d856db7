package jobstats.lab.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import jobstats.core.fault.Failure;

/** Where the project's files lie. */
public final class Checkout {
  private Checkout() {}

  /** The property {@code project.root}, else the working directory. */
  public static Path root() {
    return Path.of(System.getProperty("project.root", "")).toAbsolutePath();
  }

  /** The built product: {@code $JOBSTATS_DIST}, else what scripts/build leaves. */
  public static Path dist() {
    Path dist =
        root().resolve(Objects.requireNonNullElse(System.getenv("JOBSTATS_DIST"), "target/dist"));
    if (!Files.isExecutable(dist.resolve("bin/jobstats"))) {
      throw new Failure(dist + " has no bin/jobstats. Run scripts/build.");
    }
    return dist;
  }
}
