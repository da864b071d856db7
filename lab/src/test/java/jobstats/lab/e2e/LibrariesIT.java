package jobstats.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.Run;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The native binary takes the JDK's libraries from its own tree, and none from around that. */
class LibrariesIT {
  private static final String SUMMARY = "{\"nodes\":{},\"total_time\":90,\"gpus\":0}";

  @TempDir Path directory;
  private Path program;

  @BeforeEach
  void unpack() throws IOException {
    Path tree = Files.createDirectory(directory.resolve("tree"));
    String copy = "cd \"$1\" && cp --parents bin/jobstats lib/*.so \"$2\"";
    Run.of(
            List.of("sh", "-c", copy, "sh", Checkout.dist().toString(), tree.toString()),
            Map.of(),
            "")
        .checked();
    program = tree.resolve("bin/jobstats");
  }

  @Test
  void aModuleWithAnotherJavaOrLibzipChangesNothing() throws IOException {
    Path module = Files.createDirectory(directory.resolve("module"));
    for (String name : List.of("java", "jvm", "net", "nio", "zip", "extnet")) {
      Files.writeString(module.resolve("lib" + name + ".so"), "another");
    }
    assertDecodes(Map.of("LD_LIBRARY_PATH", module.toString()));
  }

  @Test
  void aLibraryBesideTheTreeIsNotLoaded() throws IOException {
    Files.writeString(directory.resolve("libz.so.1"), "someone else's");
    assertDecodes(Map.of());
  }

  private void assertDecodes(Map<String, String> environment) {
    Run run =
        Run.of(List.of(program.toString(), "decode", Comments.pack(SUMMARY)), environment, "");
    assertThat(Comments.json(run.checked())).isEqualTo(Comments.json(SUMMARY));
  }
}
