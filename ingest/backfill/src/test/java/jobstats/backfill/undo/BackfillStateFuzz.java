package jobstats.backfill.undo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jobstats.backfill.scan.BookmarkFiles;
import jobstats.backfill.scan.Bookmarks;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;

/** Bookmarks and the lines of an undo file survive a round trip, or are refused. */
public final class BackfillStateFuzz {
  private static final Path DIRECTORY = Path.of(System.getProperty("java.io.tmpdir"));

  private BackfillStateFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {

    Path file = Files.write(DIRECTORY.resolve("lab.state"), input);
    List<Replacement> lines = new ArrayList<>();
    try {
      new UndoReader(file).read(lines::addAll);
    } catch (Failure e) {
      assertThat(e.getMessage()).isNotBlank();
    }
    lines.forEach(line -> assertThat(Replacement.parse(line.line(), "it")).isEqualTo(line));

    BookmarkFiles files = new BookmarkFiles(DIRECTORY, Log.SILENT);
    Bookmarks marks = files.of("lab");
    files.save("lab");
    Bookmarks again = new BookmarkFiles(DIRECTORY, Log.SILENT).of("lab");
    assertThat(again.postponed()).hasSameElementsAs(marks.postponed());
    assertThat(again.lastSuccess()).isEqualTo(marks.lastSuccess());
  }
}
