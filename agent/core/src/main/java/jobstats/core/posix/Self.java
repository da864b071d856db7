package jobstats.core.posix;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.core.job.HostList;

/** This process. */
public final class Self {
  private static final int NICENESS = 10;
  private static final int M_TRIM_THRESHOLD = -1;
  private static final int M_ARENA_MAX = -8;
  private static final int KEPT_FREE_BYTES = 1 << 20;

  private Self() {}

  /** The last part of the name that the program was called by. */
  public static String calledAs() {
    String path =
        Libc.isLinked()
            ? Objects.requireNonNullElse(
                org.graalvm.nativeimage.ProcessProperties.getArgumentVectorProgramName(), "")
            : "";
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /**
   * glibc would reserve 64 MB for each thread, which {@code ulimit -v} counts. It would also give
   * back the 256 kB that zlib takes for each summary, and fault them in again for the next.
   */
  public static void tuneMalloc() {
    if (Libc.isLinked()) {
      Libc.mallopt(M_ARENA_MAX, 1);
      Libc.mallopt(M_TRIM_THRESHOLD, KEPT_FREE_BYTES);
    }
  }

  /** Lets Slurm's daemons go first. On Linux each thread has a priority of its own. */
  public static void beNice() {
    for (int thread : numbersIn("task")) {
      Libc.setpriority(0, thread, NICENESS);
    }
  }

  static List<Integer> numbersIn(String procDirectory) {
    String[] names = new File("/proc/self", procDirectory).list();
    return names == null ? List.of() : Arrays.stream(names).map(Integer::valueOf).toList();
  }

  public static String hostName() {
    return HostList.shortName(
        TextFile.readUtf8(Path.of("/proc/sys/kernel/hostname"), 1024).strip());
  }

  /** The numeric id of its user, which needs no entry in the password file. */
  public static long uid() {
    try {
      return Integer.toUnsignedLong(
          (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
    } catch (IOException e) {
      throw Failure.of("cannot tell who you are from /proc/self", e);
    }
  }
}
