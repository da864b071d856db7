package jobstats.cli.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Optional;
import jobstats.cli.command.Site;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Log;
import org.junit.jupiter.api.Test;

class SectionCheckTest {
  @Test
  void theExamplesOptionalSectionsAreValid() throws IOException {
    String text =
        Files.readString(Path.of(System.getProperty("project.root"), "config.example.yaml"))
            // These name files of the site's, or are alternatives to the line above them.
            .replaceAll("(?m)^#  (csv|timezone|uk|file):.*", "")
            .replaceAll("(?m)^#(?= *([a-z_]+:|- ))", "");
    Config config = Config.of(Optional.empty(), YamlFile.parse(text, "config.example.yaml"));
    Site site =
        new Site(
            Optional.empty(),
            InputStream.nullInputStream(),
            System.out,
            Log.SILENT,
            InstantSource.system());
    for (Check check : SectionCheck.all()) {
      assertThat(config.root().get(check.subject()).isSet()).as(check.subject()).isTrue();
      assertThatCode(() -> ((SectionCheck) check).reader().accept(config, site))
          .doesNotThrowAnyException();
    }
  }
}
