package jobstats.backfill.undo;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Collectors;
import jobstats.backfill.goal.Verdict;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;

/** Creates an undo file at the first save. Each save is on disk when it returns. */
public final class UndoWriter {
  private final Path file;
  private final Log log;
  private boolean created;

  public UndoWriter(Path file, Log log) {
    this.file = file.toAbsolutePath();
    this.log = log;
  }

  public void save(List<Verdict.Put> puts) {
    String lines =
        puts.stream().map(put -> Replacement.of(put).line()).collect(Collectors.joining());
    try {
      if (!created) {
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try (FileChannel directory = FileChannel.open(file.resolveSibling("."))) {
          directory.force(true);
        }
        created = true;
        log.info("saving the old values to " + file);
      }
      Files.writeString(file, lines, StandardOpenOption.APPEND, StandardOpenOption.DSYNC);
    } catch (IOException e) {
      throw new Failure(
          "cannot save the old values to "
              + file
              + ": "
              + Failure.reason(e)
              + ". Name a new file with --backup.",
          e);
    }
  }
}
