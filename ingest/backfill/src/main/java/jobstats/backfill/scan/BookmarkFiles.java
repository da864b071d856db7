package jobstats.backfill.scan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.file.AtomicFile;
import jobstats.core.file.TextFile;

/** Keeps each cluster's {@link Bookmarks} between runs. No fault here stops a pass. */
public final class BookmarkFiles {
  private static final int MAX_BYTES = 4 << 20;

  private final Path directory;
  private final Log log;
  private final Map<String, Bookmarks> loaded = new HashMap<>();

  public BookmarkFiles(Path directory, Log log) {
    this.directory = directory;
    this.log = log;
  }

  public Bookmarks of(String cluster) {
    return loaded.computeIfAbsent(cluster, _ -> read(file(cluster)));
  }

  public void save(String cluster) {
    try {
      Files.createDirectories(directory);
      AtomicFile.replace(file(cluster), of(cluster).text());
    } catch (IOException | Failure e) {
      log.warn("the next run starts history anew. Check backfill.state_dir: " + Failure.reason(e));
    }
  }

  private Bookmarks read(Path file) {
    if (!Files.exists(file)) {
      return new Bookmarks();
    }
    try {
      return Bookmarks.parse(TextFile.readUtf8(file, MAX_BYTES))
          .orElseThrow(() -> new Failure(file + " is damaged"));
    } catch (Failure e) {
      log.warn(Failure.reason(e) + "; starting history anew");
      return new Bookmarks();
    }
  }

  private Path file(String cluster) {
    return directory.resolve(cluster + ".state");
  }
}
