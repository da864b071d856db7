package jobstats.web.state;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.file.AtomicFile;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;

/** A directory that only the server can enter, in which a file is either whole or absent. */
public final class StateDirectory {
  private final Path directory;

  public StateDirectory(Path directory) {
    this.directory = directory;
    try {
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (IOException e) {
      throw Failure.of("cannot make " + directory + " (server.state_dir)", e);
    }
    if (!Files.isWritable(directory)) {
      throw new Failure("cannot write to " + directory + " (server.state_dir): permission denied");
    }
  }

  public StateDirectory child(String name) {
    return new StateDirectory(directory.resolve(name));
  }

  public Path path() {
    return directory;
  }

  public Optional<Json> readJson(String name) {
    Path file = directory.resolve(name);
    try {
      return Optional.of(JsonReader.read(Files.readAllBytes(file), file.toString()));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (IOException e) {
      throw Failure.of("cannot read " + file, e);
    }
  }

  public void writeJson(String name, Json content) {
    write(name, JsonWriter.compact(content).getBytes(StandardCharsets.UTF_8));
  }

  public void write(String name, byte[] content) {
    AtomicFile.replace(directory.resolve(name), content, "rw-------");
  }

  public void delete(String name) {
    try {
      Files.deleteIfExists(directory.resolve(name));
    } catch (IOException e) {
      throw Failure.of("cannot delete " + directory.resolve(name), e);
    }
  }

  public List<String> names() {
    try (Stream<Path> files = Files.list(directory)) {
      return files.map(file -> String.valueOf(file.getFileName())).toList();
    } catch (IOException e) {
      throw Failure.of("cannot list " + directory, e);
    }
  }
}
