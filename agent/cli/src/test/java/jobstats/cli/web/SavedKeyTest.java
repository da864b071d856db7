package jobstats.cli.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavedKeyTest {
  private static final SavedKey KEY = new SavedKey("alice", "0123456789abcdef".repeat(4));

  @TempDir Path directory;

  @Test
  void isWrittenPrivatelyAndRefusedOnceOthersCanReadIt() throws IOException {
    Path file = directory.resolve("keys/server");
    KEY.write(file);
    assertThat(SavedKey.read(file)).contains(KEY);

    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    assertThatThrownBy(() -> SavedKey.read(file)).hasMessageContaining("other users may read");

    KEY.write(file);
    assertThat(SavedKey.read(file)).contains(KEY);
  }

  @Test
  void eachAddressHasItsOwnFileInOneDirectory() {
    List<Path> files =
        Stream.of(
                "https://a",
                "http://a",
                "https://a:1",
                "https://a/b",
                "https://a/../b",
                "https://a/%2Fb")
            .map(URI::create)
            .map(SavedKey::file)
            .toList();

    assertThat(files).doesNotHaveDuplicates();
    assertThat(files.stream().map(Path::getParent).distinct()).hasSize(1);
  }

  @Test
  void takesOnlyAWholeKey() {
    assertThat(SavedKey.parse(" alice:" + KEY.key() + "\r\n")).contains(KEY);
    assertThat(List.of("", "01234567", ":" + KEY.key(), KEY.key() + "0", "a b:" + KEY.key()))
        .allMatch(text -> SavedKey.parse(text).isEmpty());
  }
}
