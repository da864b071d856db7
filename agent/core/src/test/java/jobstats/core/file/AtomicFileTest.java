package jobstats.core.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  @TempDir Path directory;

  @Test
  void keepsALinkAndThePermissionsOfItsTarget() throws IOException {
    Path target = Files.writeString(directory.resolve("target"), "old");
    Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(directory.resolve("link"), target);

    AtomicFile.replace(link, "new");

    assertThat(link).isSymbolicLink();
    assertThat(target).hasContent("new");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(target)))
        .isEqualTo("rw-r-----");
  }

  @Test
  void aFailedWriteLeavesTheOldFileAndNoDraft() throws IOException {
    Path file = Files.writeString(directory.resolve("file"), "old");

    assertThatThrownBy(
            () ->
                AtomicFile.replace(
                    file,
                    draft -> {
                      Files.writeString(draft, "half");
                      throw new IOException("the disk is full");
                    }))
        .hasMessage("cannot write " + file + ": the disk is full");

    assertThat(file).hasContent("old");
    assertThat(directory.toFile().list()).containsExactly("file");
  }

  @Test
  void aNewFileNeverReplacesOne(@TempDir Path empty) {
    Path file = empty.resolve("model.yaml");
    AtomicFile.create(file, "first");

    assertThatThrownBy(() -> AtomicFile.create(file, "second"))
        .hasMessageContaining("cannot write " + file);
    assertThat(file).hasContent("first");
    assertThat(empty.toFile().list()).containsExactly("model.yaml");
  }
}
