package jobstats.epilog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.config.EpilogConfig;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;

/**
 * A directory with one private file for each task. A file's name is one of {@code spool_limit}
 * slots, which caps the directory without anyone having to count it.
 */
final class Spool {
  private static final int FORMAT = 1;
  private static final String SUFFIX = ".task";
  private static final int MAX_PROBES = 64;
  private static final long STRIDE = 1_000_003;
  private static final int MAX_BYTES = 64 << 10;

  /** A file that is still unreadable after this long was left by a writer that died. */
  private static final Duration WRITE_TIME = Duration.ofSeconds(5);

  private final Path directory;
  private final int limit;

  /** Those of the last listing, which need no second look. */
  private Set<Path> listed = Set.of();

  private final Set<Path> stuck = new HashSet<>();

  Spool(EpilogConfig config) {
    directory = config.spoolDir();
    limit = config.spoolLimit();
  }

  /** Leaves {@code task}, and returns false if no slot was free. */
  boolean add(Json.Obj task, Instant now) {
    byte[] bytes =
        JsonWriter.compact(
                task.with("format", Json.of(FORMAT)).with("time_ms", Json.of(now.toEpochMilli())))
            .getBytes(US_ASCII);
    if (bytes.length > MAX_BYTES) {
      throw new Failure("a spool entry may have at most " + MAX_BYTES + " bytes");
    }
    requirePrivate();
    long first = Math.floorMod(System.nanoTime(), limit);
    for (int probe = 0; probe < Math.min(limit, MAX_PROBES); probe++) {
      Path file = directory.resolve((first + probe * STRIDE) % limit + SUFFIX);
      try (SeekableByteChannel out =
          Files.newByteChannel(
              file,
              Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
              PosixFilePermissions.asFileAttribute(
                  Set.of(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE)))) {
        out.write(ByteBuffer.wrap(bytes));
        return true;
      } catch (FileAlreadyExistsException _) {
        // The slot is taken.
      } catch (IOException e) {
        throw Failure.of("cannot write to the spool directory " + directory, e);
      }
    }
    return false;
  }

  /** Without directories, pipes and the like, and without files that could not be removed. */
  List<Path> files() {
    requirePrivate();
    try (Stream<Path> files = Files.list(directory)) {
      List<Path> entries =
          files
              .filter(file -> file.toString().endsWith(SUFFIX) && !stuck.contains(file))
              .filter(file -> listed.contains(file) || Files.isRegularFile(file))
              .toList();
      listed = new HashSet<>(entries);
      return entries;
    } catch (IOException | UncheckedIOException e) {
      throw Failure.of("cannot list the spool directory " + directory, e);
    }
  }

  /** The file's entry; none while it is being written; a failure if it is damaged. */
  Optional<SpoolEntry> read(Path file, Instant now) {
    try {
      Json task = JsonReader.read(TextFile.readUtf8(file, MAX_BYTES), "the spool entry " + file);
      if (task.at("format").number().orElse(0) != FORMAT) {
        throw new Failure(
            "the spool entry " + file + " has a format that this version does not know");
      }
      Instant time = Instant.ofEpochMilli((long) task.at("time_ms").number().orElse(0));
      return Optional.of(new SpoolEntry(file, task, time.isAfter(now) ? now : time));
    } catch (Failure e) {
      if (Math.abs(now.toEpochMilli() - file.toFile().lastModified()) < WRITE_TIME.toMillis()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  void remove(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      stuck.add(file);
      throw Failure.of("cannot remove the spool entry " + file, e);
    }
  }

  private void requirePrivate() {
    try {
      if (Files.getPosixFilePermissions(directory).contains(PosixFilePermission.OTHERS_WRITE)) {
        throw new Failure(
            "everyone can write to the spool directory "
                + directory
                + ". Run: chmod 700 "
                + directory);
      }
    } catch (IOException e) {
      throw new Failure(
          "cannot use the spool directory "
              + directory
              + ": "
              + Failure.reason(e)
              + ". Create it for SlurmUser, with mode 700.",
          e);
    }
  }
}
