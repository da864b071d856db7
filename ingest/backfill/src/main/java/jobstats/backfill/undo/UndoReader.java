package jobstats.backfill.undo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jobstats.core.fault.Failure;

/** Reads an undo file of any size in batches. */
record UndoReader(Path file) {
  private static final int BATCH = 200;
  private static final int MAX_LINE = 16 << 20;

  /** Passes on every whole line. Returns whether the last was cut off, as by a crash. */
  boolean read(Consumer<List<Replacement>> sink) {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      List<Replacement> batch = new ArrayList<>();
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      boolean more = true;
      boolean cutOff = false;
      for (int number = 1; more; number++) {
        String where = file + ", line " + number;
        more = readLine(in, bytes, where);
        String line = bytes.toString(UTF_8).replace("\ufeff", "").strip();
        cutOff = !more && number > 1 && line.startsWith("{") && !line.endsWith("}");
        if (!line.isEmpty() && !cutOff) {
          batch.add(Replacement.parse(line, where));
        }
        if (batch.size() == BATCH || !more) {
          sink.accept(List.copyOf(batch));
          batch.clear();
        }
      }
      return cutOff;
    } catch (IOException e) {
      throw Failure.of("cannot read " + file, e);
    }
  }

  /** Says whether the line had its end. */
  private static boolean readLine(InputStream in, ByteArrayOutputStream line, String where)
      throws IOException {
    line.reset();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        return false;
      }
      if (line.size() == MAX_LINE) {
        throw new Failure(where + " is longer than the limit of " + (MAX_LINE >> 20) + " MiB");
      }
      line.write(next);
    }
    return true;
  }
}
