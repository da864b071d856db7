package jobstats.cli.web;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import jobstats.cli.command.Site;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;

/** Reads a key from standard input, as every user can see a command line. */
final class KeyPrompt {
  private static final int LONGEST = 256;

  private KeyPrompt() {}

  static SavedKey read(Site site) {
    boolean terminal = stty("-echo");
    try {
      if (terminal) {
        site.log().info("paste the key, and press Enter. It is not shown.");
      }
      return SavedKey.parse(line(site.in()))
          .orElseThrow(
              () ->
                  new Failure("that is no API key, which has 64 digits and letters from a to f."));
    } catch (IOException e) {
      throw Failure.of("cannot read the key", e);
    } finally {
      if (terminal) {
        stty("echo");
      }
    }
  }

  private static String line(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read();
        next >= 0 && next != '\n' && line.size() < LONGEST;
        next = in.read()) {
      line.write(next);
    }
    return TextFile.decode(line.toByteArray());
  }

  /** Whether it worked, which it does only on a terminal. It inherits that, also under su. */
  private static boolean stty(String mode) {
    try {
      Process stty =
          new ProcessBuilder("/bin/stty", mode)
              .redirectInput(ProcessBuilder.Redirect.INHERIT)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      return stty.waitFor(Duration.ofSeconds(5)) && stty.exitValue() == 0;
    } catch (IOException _) {
      return false;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
