package jobstats.backfill.scan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Replaces a file so that a reader sees the old text or the new, even with two writers. */
public final class WholeFile {
  private WholeFile() {}

  public static void replace(Path file, String text) throws IOException {
    Path draft =
        file.resolveSibling("." + file.getFileName() + "." + ProcessHandle.current().pid());
    try {
      Files.move(Files.writeString(draft, text), file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
