package jobstats.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import jobstats.cli.command.Site;
import jobstats.core.fault.Log;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChecksTest {
  @Test
  void theExamplesOptionalSectionsAreValid(@TempDir Path directory) throws IOException {
    String text =
        Files.readString(Path.of(System.getProperty("project.root"), "config.example.yaml"))
            // These name files of the site's, or are alternatives to the line above them.
            .replaceAll("(?m)^#  (csv|timezone|uk|file):.*", "")
            .replaceAll("(?m)^#(?= *([a-z_]+:|- ))", "");
    Path file = Files.writeString(directory.resolve("config.yaml"), text);
    Site site =
        new Site(
            Optional.of(file),
            InputStream.nullInputStream(),
            System.out,
            Log.SILENT,
            InstantSource.system());
    Inspection inspection = new Inspection(site, Optional.empty(), List.of());

    assertThat(Checks.all().stream().dropWhile(check -> !check.getKey().equals("notes")))
        .hasSize(12)
        .allSatisfy(
            check ->
                assertThat(check.getValue().run(inspection))
                    .as(check.getKey())
                    .containsExactly(CheckResult.pass("the section is valid")));
  }
}
