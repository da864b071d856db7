package jobstats.core.file;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.function.Supplier;
import jobstats.core.fault.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Blocks of bytes to be read several times. Past 4 MiB they go to a temporary file. Thread-safe.
 */
public final class SpillBuffer implements AutoCloseable {
  private static final int IN_MEMORY = 4 << 20;

  private int bytesInMemory;
  private long bytesInFile;
  private @Nullable FileChannel file;

  /** Keeps the first {@code length} bytes, and returns what reads them again. */
  public synchronized Supplier<byte[]> keep(byte[] bytes, int length) {
    if (length <= IN_MEMORY - bytesInMemory) {
      bytesInMemory += length;
      byte[] copy = Arrays.copyOf(bytes, length);
      return () -> copy;
    }
    Path directory = Path.of(System.getenv().getOrDefault("TMPDIR", "/tmp"));
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile(directory, "jobstats", ""),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      FileChannel channel = file;
      for (ByteBuffer rest = ByteBuffer.wrap(bytes, 0, length); rest.hasRemaining(); ) {
        channel.write(rest);
      }
      long position = bytesInFile;
      bytesInFile += length;
      return () -> read(channel, position, length);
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

  private static byte[] read(FileChannel channel, long position, int length) {
    byte[] bytes = new byte[length];
    try {
      for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
        if (channel.read(rest, position + rest.position()) < 0) {
          throw new EOFException("it was cut short");
        }
      }
    } catch (IOException e) {
      throw Failure.of("cannot read the temporary file of jobs", e);
    }
    return bytes;
  }

  @Override
  public synchronized void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException _) {
      // Nothing in it is needed any more.
    }
  }
}
