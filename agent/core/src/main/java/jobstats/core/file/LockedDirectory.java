package jobstats.core.file;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import jobstats.core.fault.Failure;

/** A private directory in which one run of a program works at a time. */
public final class LockedDirectory {
  private LockedDirectory() {}

  /**
   * Does {@code work} unless another process holds the lock, and returns whether it did.
   *
   * @param key the setting that names the directory
   */
  public static boolean run(Path lockFile, String key, Runnable work) {
    Path directory = Objects.requireNonNull(lockFile.getParent());
    try {
      if (!Files.isDirectory(directory)) {
        Files.createDirectories(
            directory,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      }
      if (Files.getPosixFilePermissions(directory).contains(PosixFilePermission.OTHERS_WRITE)) {
        throw new Failure(
            "everyone can write to "
                + directory
                + ", and so could forge what it holds. Run: chmod o-w "
                + directory);
      }
      try (FileChannel lock =
          FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        boolean free = lock.tryLock() != null;
        if (free) {
          work.run();
        }
        return free;
      }
    } catch (IOException e) {
      throw Failure.of("cannot use " + directory + " (" + key + ")", e);
    }
  }
}
