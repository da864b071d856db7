package jobstats.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.config.Home;
import jobstats.core.fault.Failure;
import jobstats.core.file.AtomicFile;
import jobstats.core.file.TextFile;
import jobstats.core.posix.Self;
import jobstats.core.process.Getent;

/** The API key that the commands show to one server. Only its owner can read its file. */
record SavedKey(String user, String key) {
  private static final Pattern FORM = Pattern.compile("(?:([^:\\s]{1,128}):)?([0-9a-f]{64})");
  private static final Set<PosixFilePermission> OWNERS =
      PosixFilePermissions.fromString("rwx------");

  /** {@code KEY}, or {@code USER:KEY} for someone who has another name on this host. */
  static Optional<SavedKey> parse(String text) {
    return Optional.of(FORM.matcher(text.strip()))
        .filter(Matcher::matches)
        .map(
            parts ->
                new SavedKey(
                    Objects.requireNonNullElseGet(parts.group(1), () -> Getent.name(Self.uid())),
                    parts.group(2)));
  }

  /** The whole address is the file's name, so no other server gets the key. */
  static Path file(URI server) {
    return Home.directory()
        .resolve(".config/jobstats/keys")
        .resolve(URLEncoder.encode(server.toString(), UTF_8));
  }

  static Optional<SavedKey> read(Path file) {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try {
      if (!OWNERS.containsAll(Files.getPosixFilePermissions(file))) {
        throw new Failure(
            "other users may read or change your API key in "
                + file
                + ". Delete the file, revoke the key and save a new one.");
      }
    } catch (IOException e) {
      throw Failure.of("cannot read " + file, e);
    }
    return Optional.of(
        parse(TextFile.read(file, 4096))
            .orElseThrow(
                () ->
                    new Failure(
                        file + " holds no API key. Delete it, or run `jobstats web --save-key`.")));
  }

  static void forget(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw Failure.of("cannot delete " + file, e);
    }
  }

  void write(Path file) {
    Path directory = Objects.requireNonNull(file.getParent());
    try {
      Files.createDirectories(directory);
      // Or someone could open the draft before it is private.
      Files.setPosixFilePermissions(directory, OWNERS);
    } catch (IOException e) {
      throw Failure.of("cannot make " + directory, e);
    }
    AtomicFile.replace(file, (user + ":" + key + "\n").getBytes(UTF_8), "rw-------");
  }

  String authorization() {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + key).getBytes(UTF_8));
  }

  /** Never the key itself. */
  @Override
  public String toString() {
    return user + "'s key " + key.substring(0, 8);
  }
}
