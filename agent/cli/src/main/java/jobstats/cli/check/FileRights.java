package jobstats.cli.check;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jobstats.core.fault.Failure;

/** Who may use a file, by its owner and mode. Access control lists are not looked at. */
record FileRights(Path file, long owner, int mode) {
  static final int READ = 4;
  static final int WRITE = 2;
  static final int EXECUTE = 1;

  static FileRights of(Path file) {
    try {
      return new FileRights(
          file.toRealPath(),
          Integer.toUnsignedLong((Integer) Files.getAttribute(file, "unix:uid")),
          (Integer) Files.getAttribute(file, "unix:mode"));
    } catch (IOException e) {
      throw Failure.of("cannot examine " + file, e);
    }
  }

  /** Whether any user has these rights, and can pass the directories above. */
  boolean everyoneMay(int rights) {
    Path parent = file.getParent();
    return (mode & rights) == rights && (parent == null || of(parent).everyoneMay(EXECUTE));
  }

  /** Whether the mode surely denies {@code user}, who is taken to be in the file's group. */
  boolean denies(long user, int rights) {
    int granted = user == owner ? mode >> 6 : (mode >> 3 | mode);
    return user != 0 && (granted & rights) != rights;
  }
}
