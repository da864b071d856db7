package jobstats.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import jobstats.core.fault.Log;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerOptionsTest {
  private static final String NAME = "innodb_snapshot_isolation";

  @Test
  void withDebiansLayoutAFileOfOursHasTheLastWord(@TempDir Path etc) throws IOException {
    Path first = Files.createDirectory(etc.resolve("conf.d"));
    Path second = Files.createDirectory(etc.resolve("mariadb.conf.d"));
    String text = "[client-server]\n!includedir %s/\n!includedir %s/\n\n".formatted(first, second);
    Path main = Files.writeString(etc.resolve("my.cnf"), text);
    ServerOptions options =
        new ServerOptions(
            new ThisHost(InstantSource.system(), Log.SILENT),
            List.of("mariadbd", "--defaults-file=" + main),
            main);
    assertThat(options.atNextStart(NAME)).isEmpty();
    Files.writeString(second.resolve("99-site.cnf"), "[mariadb]\ninnodb-snapshot-isolation\n");
    assertThat(options.atNextStart(NAME)).contains(true);

    options.append("[mysqld]\nloose-" + NAME + "=OFF");

    assertThat(options.atNextStart(NAME)).contains(false);
    assertThat(second.resolve("zz-jobstats.cnf")).exists();
    assertThat(main).hasContent(text);
  }

  @ParameterizedTest
  @CsvSource({
    "--innodb_snapshot_isolation=1, true",
    "--enable-innodb-snapshot-isolation, true",
    "--loose-innodb-snapshot-isolation=off, false",
    "--innodb_snapshot_isolation=0, false",
    "--skip-innodb-snapshot-isolation, false"
  })
  void readsEachSpellingOfASwitch(String option, boolean on) {
    assertThat(ServerOptions.lastValue(List.of(option), NAME)).contains(on);
  }

  @Property(seed = "25", tries = 100)
  void theLastOptionCounts(@ForAll List<String> others, @ForAll boolean on) {
    List<String> options = new ArrayList<>(others);
    options.addAll(List.of("--" + NAME + "=" + !on, "--" + NAME + "=" + on));
    assertThat(ServerOptions.lastValue(options, NAME)).contains(on);
  }
}
