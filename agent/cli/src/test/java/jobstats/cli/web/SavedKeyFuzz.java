package jobstats.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/** A pasted key is refused, or reads back as it is saved and makes one clean header. */
public final class SavedKeyFuzz {
  private SavedKeyFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    SavedKey.parse(new String(input, UTF_8))
        .ifPresent(
            key -> {
              assertThat(SavedKey.parse(key.user() + ":" + key.key() + "\n")).contains(key);
              assertThat(key.authorization()).matches("Basic [A-Za-z0-9+/=]+");
            });
  }
}
