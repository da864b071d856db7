package jobstats.cli.setup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.file.AtomicFile;
import jobstats.core.file.TextFile;
import jobstats.core.posix.Self;
import jobstats.core.process.Command;

/** Changes this host's files and services. */
record ThisHost(InstantSource clock, Log log) {
  private static final int MAX_BYTES = 16 << 20;

  /** Every byte stays as it is, whatever the encoding. */
  static String read(Path file) {
    return TextFile.latin1(file, MAX_BYTES);
  }

  static boolean mayWrite(Path file) {
    Path nearest = file.toAbsolutePath();
    while (Files.notExists(nearest) && nearest.getParent() != null) {
      nearest = nearest.getParent();
    }
    return Files.isWritable(nearest)
        && Files.isWritable(Files.isDirectory(nearest) ? nearest : nearest.resolveSibling("."));
  }

  /** The id of the live process that a pid file names. */
  static Optional<String> processIn(Path pidFile) {
    return Optional.of(pidFile)
        .filter(file -> Files.isRegularFile(file) && Files.isReadable(file))
        .map(file -> read(file).strip())
        .filter(pid -> pid.matches("[1-9]\\d{0,9}") && Files.exists(Path.of("/proc", pid)));
  }

  /** The id of a running unit's process. A host without systemd has none. */
  Optional<String> mainProcess(String unit) {
    try {
      return Optional.of(run("systemctl", "show", "--property=MainPID", "--value", unit).strip())
          .filter(pid -> pid.matches("[1-9]\\d*"));
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  boolean hasSystemd() {
    return Self.uid() == 0 && Files.isDirectory(Path.of("/run/systemd/system"));
  }

  /** Writes a file. An existing file is backed up, and keeps its owner and mode. */
  void write(Path file, byte[] content, String mode, Optional<String> owner) {
    try {
      Files.createDirectories(file.resolveSibling(".").normalize());
      boolean exists = Files.exists(file);
      if (exists) {
        String time =
            clock.instant().truncatedTo(ChronoUnit.SECONDS).toString().replaceAll("[-:]", "");
        Path copy = file.resolveSibling(file.getFileName() + ".before-jobstats-" + time);
        if (Files.notExists(copy)) {
          Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
        }
        log.info("kept a copy of " + file + " as " + copy.getFileName());
      }
      AtomicFile.replace(
          file,
          draft -> {
            if (exists && Self.uid() == 0) {
              run("chown", "--reference=" + file, draft.toString());
            } else if (!exists) {
              Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString(mode));
              owner
                  .filter(_ -> Self.uid() == 0)
                  .ifPresent(name -> run("chown", name, draft.toString()));
            }
            Files.write(draft, content);
          });
    } catch (IOException e) {
      throw Failure.of("cannot write " + file, e);
    }
  }

  String run(String program, String... arguments) {
    Path path = Command.find(program).orElseThrow(() -> new Failure("cannot find " + program));
    return new Command(
            Stream.concat(Stream.of(path.toString()), Stream.of(arguments)).toList(),
            System.getenv(),
            Duration.ofMinutes(2))
        .run();
  }
}
