package jobstats.core.file;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.ThreadLocalRandom;
import jobstats.core.fault.Failure;

/** Replaces a file so that a reader sees the old content or the new, even after a power cut. */
public final class AtomicFile {
  /** Fills the draft that will become the file. */
  @FunctionalInterface
  public interface Content {
    void writeTo(Path draft) throws IOException;
  }

  private AtomicFile() {}

  public static void replace(Path file, String text) {
    replace(file, draft -> Files.writeString(draft, text));
  }

  /** With these permissions, such as {@code rw-------}, before it has any content. */
  public static void replace(Path file, byte[] content, String permissions) {
    replace(
        file,
        draft -> {
          Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString(permissions));
          Files.write(draft, content);
        });
  }

  /** Like {@link #replace}, for a file that must not exist yet. */
  public static void create(Path file, String text) {
    try {
      write(file, draft -> Files.writeString(draft, text), false);
    } catch (IOException e) {
      throw Failure.of("cannot write " + file, e);
    }
  }

  /** A link is followed, and a file that exists keeps its permissions. */
  public static void replace(Path file, Content content) {
    try {
      write(file, content, true);
    } catch (IOException e) {
      throw Failure.of("cannot write " + file, e);
    }
  }

  private static void write(Path file, Content content, boolean replace) throws IOException {
    boolean exists = replace && Files.exists(file);
    Path target = exists ? file.toRealPath() : file.toAbsolutePath();
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path draft = Files.createFile(target.resolveSibling("." + unique + ".draft"));
    try {
      if (exists) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
      }
      content.writeTo(draft);
      sync(draft);
      if (replace) {
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      } else {
        Files.move(draft, target);
      }
    } finally {
      Files.deleteIfExists(draft);
    }
    try {
      sync(target.resolveSibling("."));
    } catch (IOException _) {
      // Some file systems cannot sync a directory. The file is in place all the same.
    }
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
