package jobstats.core.posix;

import java.io.Console;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What the user's terminal can show. */
public final class Terminal {
  private Terminal() {}

  /** Whether standard output is a terminal whose user has not declined colour. */
  public static boolean showsColour() {
    return variable("NO_COLOR").isEmpty() && !variable("TERM").equals("dumb") && isOutput();
  }

  public static boolean showsUnicode() {
    return Stream.of("LC_ALL", "LC_CTYPE", "LANG")
        .map(Terminal::variable)
        .filter(locale -> !locale.isEmpty())
        .findFirst()
        .orElse("")
        .toLowerCase(Locale.ROOT)
        .replace("-", "")
        .contains("utf8");
  }

  public static boolean isOutput() {
    if (Libc.isLinked()) {
      return Libc.isatty(1) == 1;
    }
    // A JVM only tells whether both input and output are terminals.
    return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
  }

  /** Whether standard error is a terminal. A JVM cannot tell. */
  public static boolean isErrorOutput() {
    return Libc.isLinked() && Libc.isatty(2) == 1;
  }

  private static String variable(String name) {
    return Objects.requireNonNullElse(System.getenv(name), "");
  }
}
