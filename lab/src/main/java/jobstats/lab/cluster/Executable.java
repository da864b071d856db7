package jobstats.lab.cluster;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Makes a script that can be run at once. Another process writes it, because a child that any of
 * our threads starts meanwhile would keep our file open for a moment: "Text file busy".
 */
public final class Executable {
  private Executable() {}

  public static Path write(Path file, String text) {
    return install("/dev/stdin", file, text);
  }

  static Path copy(Path script, Path file) {
    return install(script.toString(), file, "");
  }

  private static Path install(String source, Path file, String input) {
    Run.of(List.of("install", "-m", "755", source, file.toString()), Map.of(), input).checked();
    return file;
  }
}
