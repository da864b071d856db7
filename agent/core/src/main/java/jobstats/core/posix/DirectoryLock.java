package jobstats.core.posix;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jobstats.core.fault.Failure;
import org.graalvm.nativeimage.c.type.CTypeConversion;

/**
 * An flock on a directory. Unlike Java's locks it passes to a child with its descriptor, so that it
 * is never free between one holder and the next. The kernel frees it if the holder dies.
 */
public final class DirectoryLock {
  private static final int EXCLUSIVE_NO_WAIT = 2 | 4;
  private static final int UNLOCK = 8;
  private static final int STANDARD_INPUT = 0;

  private final int descriptor;

  private DirectoryLock(int descriptor) {
    this.descriptor = descriptor;
  }

  public static DirectoryLock open(Path directory) {
    try (CTypeConversion.CCharPointerHolder path =
        CTypeConversion.toCString(directory.toString())) {
      int descriptor = Libc.open(path.get(), Libc.CLOSE_ON_EXEC, 0);
      if (descriptor < 0) {
        throw new Failure(
            "cannot open "
                + directory
                + " to lock it. It must exist, and be readable by this user.");
      }
      return new DirectoryLock(descriptor);
    }
  }

  /** The lock that {@link Detached#start} handed over, if it is this directory's. */
  public static DirectoryLock inheritedOrOpen(Path directory) {
    try {
      return Files.isSameFile(Path.of("/proc/self/fd/" + STANDARD_INPUT), directory)
          ? new DirectoryLock(STANDARD_INPUT)
          : open(directory);
    } catch (IOException _) {
      return open(directory);
    }
  }

  /** Whether this process now holds the lock. It never waits. */
  public boolean tryAcquire() {
    return Libc.flock(descriptor, EXCLUSIVE_NO_WAIT) == 0;
  }

  public void release() {
    Libc.flock(descriptor, UNLOCK);
  }

  /** Releases the lock for good. */
  public void close() {
    Libc.close(descriptor);
  }

  int descriptor() {
    return descriptor;
  }
}
