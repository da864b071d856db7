package jobstats.core.file;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import jobstats.core.fault.Failure;
import org.jspecify.annotations.Nullable;

/** Bytes to be read several times. Past 4 MiB they go to a temporary file. */
public final class SpillBuffer implements AutoCloseable {
  private static final int IN_MEMORY = 4 << 20;

  private final ByteArrayOutputStream head = new ByteArrayOutputStream();
  private @Nullable FileChannel rest;

  public void write(byte[] bytes, int offset, int length) {
    if (rest == null && head.size() + length <= IN_MEMORY) {
      head.write(bytes, offset, length);
      return;
    }
    Path directory = Path.of(System.getenv().getOrDefault("TMPDIR", "/tmp"));
    try {
      if (rest == null) {
        rest =
            FileChannel.open(
                Files.createTempFile(directory, "jobstats", ""),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      Channels.newOutputStream(rest).write(bytes, offset, length);
    } catch (IOException e) {
      throw new Failure(
          "cannot keep so many jobs in "
              + directory
              + ": "
              + Failure.reason(e)
              + ". Set TMPDIR, or choose fewer.",
          e);
    }
  }

  /** All that was written, until the next call. The stream is not to be closed. */
  public InputStream read() throws IOException {
    InputStream first = new ByteArrayInputStream(head.toByteArray());
    return rest == null
        ? first
        : new SequenceInputStream(
            first,
            new FilterInputStream(Channels.newInputStream(rest.position(0))) {
              @Override
              public void close() {}
            });
  }

  @Override
  public void close() {
    try {
      if (rest != null) {
        rest.close();
      }
    } catch (IOException _) {
      // Nothing in it is needed any more.
    }
  }
}
