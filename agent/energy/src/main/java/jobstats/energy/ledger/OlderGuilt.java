package jobstats.energy.ledger;

import java.nio.file.Files;
import java.nio.file.Path;
import jobstats.core.file.TextFile;

/** Recognises the files of GUILT before 1.3, which have other paths and keys. */
final class OlderGuilt {
  private OlderGuilt() {}

  static boolean wrote(Path directory, LedgerFile queue) {
    Path version = directory.resolve("last_written_version");
    return Files.isDirectory(directory.resolve("user_data"))
        || (Files.exists(version)
            && TextFile.readUtf8(version, 1024).strip().matches("v?(0|1\\.[0-2])\\..*"))
        || queue.read().stream()
            .anyMatch(entry -> entry.optionalText("cpu_profile_name").isPresent());
  }
}
