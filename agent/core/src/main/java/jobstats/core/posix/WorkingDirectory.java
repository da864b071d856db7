package jobstats.core.posix;

import org.graalvm.nativeimage.StackValue;
import org.graalvm.nativeimage.c.type.CCharPointer;
import org.graalvm.nativeimage.c.type.CTypeConversion;

/** Java can open no file at all while its working directory is one that was deleted. */
public final class WorkingDirectory {
  private static final int LONGEST_PATH = 4096;

  private WorkingDirectory() {}

  /** Moves to the root directory if it is gone, and returns whether it was. */
  public static boolean leaveIfGone() {
    return Libc.isLinked() && !exists() && leave();
  }

  private static boolean exists() {
    CCharPointer buffer = StackValue.get(LONGEST_PATH);
    return Libc.getcwd(buffer, LONGEST_PATH).isNonNull();
  }

  private static boolean leave() {
    try (CTypeConversion.CCharPointerHolder root = CTypeConversion.toCString("/")) {
      return Libc.chdir(root.get()) == 0;
    }
  }
}
