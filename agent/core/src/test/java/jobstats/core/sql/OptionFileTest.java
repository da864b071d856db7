package jobstats.core.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptionFileTest {
  private static Map<String, String> parse(String text) {
    return OptionFile.parse(text, Path.of("/my.cnf"));
  }

  @Test
  void readsOnlyTheClientsSections() {
    assertThat(
            parse(
"""
; note
[mysqld]
port=1
[Client]
 Host = db # main
loose_ssl_ca=/ca
skip-ssl
user=a
[jobstats]
user=b
"""))
        .isEqualTo(Map.of("host", "db", "ssl-ca", "/ca", "ssl", "false", "user", "b"));
  }

  @Test
  void readsPasswordsAsTheMariadbClientDoes() {
    Map.of(
            "\"a#b\" # note",
            "a#b",
            "'a\"b'",
            "a\"b",
            "a=b;c",
            "a=b;c",
            "a\\sb\\\\c\\d",
            "a b\\c\\d",
            "",
            "",
            "\"a\u00a0b\"",
            "a\u00a0b")
        .forEach(
            (written, meant) ->
                assertThat(parse("[client]\npassword=" + written))
                    .containsEntry("password", meant));
  }

  @Test
  void noBreakSpacesFromAWebPageAreSpaces() {
    assertThat(parse("[client]\u00a0\n\u00a0user\u00a0=\u00a0a\u00a0"))
        .isEqualTo(Map.of("user", "a"));
  }

  @Test
  void errorsGiveTheLineButNeverItsText() {
    assertThatThrownBy(() -> parse("password=s3cret"))
        .hasMessageStartingWith("/my.cnf:1: an option stands before")
        .hasMessageNotContaining("s3cret");
    assertThatThrownBy(() -> parse("[client]\npassword: s3cret"))
        .hasMessage("/my.cnf:2: expected name=value");
    assertThatThrownBy(() -> parse("[mysqld]")).hasMessageContaining("has no [client] section");
  }

  @Test
  void followsIncludesButNotForever(@TempDir Path directory) throws IOException {
    Files.writeString(directory.resolve("user.cnf"), "\ufeff[client]\r\nuser=a\r\n");
    Path file = Files.writeString(directory.resolve("main"), "!includedir .\n");
    assertThat(OptionFile.read(file)).isEqualTo(Map.of("user", "a"));
    Files.writeString(file, "!include main\n");
    assertThatThrownBy(() -> OptionFile.read(file)).hasMessageContaining("more than 20 files");
  }

  @Property(seed = "9")
  void anyQuotedPasswordSurvives(@ForAll @CharRange(from = ' ', to = '\u00ff') String password) {
    String quoted = '"' + password.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    assertThat(parse("[client]\npassword = " + quoted + " # note"))
        .containsEntry("password", password);
  }
}
