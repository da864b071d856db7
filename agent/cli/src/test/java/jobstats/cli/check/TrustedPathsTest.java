package jobstats.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jobstats.core.posix.Self;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrustedPathsTest {
  private final SlurmUser user = new SlurmUser("slurm", Self.uid());
  @TempDir private Path top;
  private Path tree;
  private Path open;

  @BeforeEach
  void makeDirectories() throws IOException {
    tree = directory(top.resolve("tree"), "755");
    open = directory(top.resolve("open"), "777");
  }

  @Test
  void aLinkCountsWhereItLiesAndWhereItLeads() throws IOException {
    assertThat(TrustedPaths.flawOfTree(tree, user)).isEmpty();
    assertThat(TrustedPaths.flawOfTree(Files.createSymbolicLink(open.resolve("to"), tree), user))
        .contains("everyone can write to " + open);

    Files.createSymbolicLink(tree.resolve("lib"), Path.of("../open/lib"));
    assertThat(TrustedPaths.flawOfTree(tree, user).orElseThrow()).endsWith("/open");
  }

  @Test
  void whatALinkedDirectoryHoldsCountsToo() throws IOException {
    Path lib = directory(top.resolve("lib"), "755");
    directory(lib.resolve("jars"), "775");
    Files.createSymbolicLink(tree.resolve("lib"), lib);

    assertThat(TrustedPaths.flawOfTree(tree, user).orElseThrow())
        .startsWith("a group can write to ")
        .endsWith("/jars");
  }

  @Test
  void aStickyDirectoryProtectsOnlyWhatIsThere() throws IOException {
    Path sticky = directory(top.resolve("sticky"), "1777");

    assertThat(TrustedPaths.flawOfTree(directory(sticky.resolve("tree"), "755"), user)).isEmpty();
    assertThat(TrustedPaths.flawOfFile(sticky.resolve("new"), user)).isPresent();
    assertThat(TrustedPaths.flawOfTree(sticky, user)).isPresent();
  }

  @Test
  void loopsOfLinksEnd() throws IOException {
    Files.createSymbolicLink(tree.resolve("self"), Path.of("self"));
    Files.createSymbolicLink(tree.resolve("here"), Path.of("."));

    assertThat(TrustedPaths.flawOfTree(tree, user)).isEmpty();
  }

  private static Path directory(Path path, String mode) throws IOException {
    return Files.setAttribute(Files.createDirectory(path), "unix:mode", Integer.parseInt(mode, 8));
  }
}
