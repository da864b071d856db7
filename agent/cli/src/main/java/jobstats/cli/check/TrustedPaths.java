package jobstats.cli.check;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import jobstats.core.fault.Failure;
import jobstats.core.process.Getent;

/**
 * Finds a way for anyone but root and SlurmUser to change what slurmctld runs, and so to take over
 * the cluster. An ACL that lets someone write shows in the group's bits.
 */
public final class TrustedPaths {
  private static final int GROUP_WRITE = 0b010_000;
  private static final int STICKY = 1 << 9;

  private final long slurmUser;
  private final Set<Path> followed = new HashSet<>();
  private final Set<Path> listed = new HashSet<>();

  private TrustedPaths(long slurmUser) {
    this.slurmUser = slurmUser;
  }

  /** Who else can replace the file or, if it does not exist yet, make it. */
  public static Optional<String> flawOfFile(Path file, SlurmUser user) {
    return new TrustedPaths(user.id()).onTheWayTo(file.toAbsolutePath());
  }

  /** The same for a directory and all that is in it. */
  public static Optional<String> flawOfTree(Path tree, SlurmUser user) {
    TrustedPaths paths = new TrustedPaths(user.id());
    return paths.onTheWayTo(tree.toAbsolutePath()).or(() -> paths.below(tree.toAbsolutePath()));
  }

  private Optional<String> onTheWayTo(Path path) {
    Path at = path.getFileSystem().getPath("/");
    for (Path name : path) {
      Path next = at.resolve(name);
      // In a directory such as /tmp, only its owner can replace what is there.
      Optional<String> flaw = flawOf(at, Files.exists(next, LinkOption.NOFOLLOW_LINKS));
      if (flaw.isPresent()) {
        return flaw;
      }
      at = next;
    }
    return flawOf(at, false);
  }

  private Optional<String> below(Path directory) {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      for (Path entry : entries) {
        Optional<String> flaw = flawOf(entry, false);
        if (flaw.isEmpty() && Files.isDirectory(entry) && listed.add(entry.toRealPath())) {
          flaw = below(entry);
        }
        if (flaw.isPresent()) {
          return flaw;
        }
      }
      return Optional.empty();
    } catch (AccessDeniedException _) {
      // Its owner is trusted, and lets no ordinary user in.
      return Optional.empty();
    } catch (IOException e) {
      throw Failure.of("cannot list " + directory, e);
    }
  }

  private Optional<String> flawOf(Path path, boolean stickySuffices) {
    try {
      long owner = Integer.toUnsignedLong(attribute(path, "unix:uid"));
      if (owner != 0 && owner != slurmUser) {
        return Optional.of(path + " belongs to " + Getent.name(owner));
      }
      if (Files.isSymbolicLink(path)) {
        Path directory = path.resolveSibling(".").toRealPath();
        return followed.add(directory.resolve(path.getFileName()))
            ? onTheWayTo(directory.resolve(Files.readSymbolicLink(path)))
            : Optional.empty();
      }
      int mode = attribute(path, "unix:mode");
      if ((mode & (GROUP_WRITE | FileRights.WRITE)) == 0
          || (stickySuffices && (mode & STICKY) != 0)) {
        return Optional.empty();
      }
      return Optional.of(
          ((mode & FileRights.WRITE) == 0 ? "a group" : "everyone") + " can write to " + path);
    } catch (NoSuchFileException | AccessDeniedException _) {
      return Optional.empty();
    } catch (IOException e) {
      throw Failure.of("cannot examine " + path, e);
    }
  }

  private static int attribute(Path path, String name) throws IOException {
    return (Integer) Files.getAttribute(path, name, LinkOption.NOFOLLOW_LINKS);
  }
}
