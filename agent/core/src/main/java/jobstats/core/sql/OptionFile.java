package jobstats.core.sql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;

/** The client options of a my.cnf, read by the rules of the mariadb client. */
public final class OptionFile {
  private static final int MAX_BYTES = 256 << 10;
  private static final int MAX_INCLUDES = 20;
  private static final Set<String> GROUPS =
      Set.of("client", "client-server", "client-mariadb", "mysql", "mariadb-client", "jobstats");

  private final Map<String, String> options = new HashMap<>();
  private int includes;
  private boolean sawClientGroup;

  private OptionFile() {}

  /** The options by name, in lower case and with hyphens. One without a value is "true". */
  public static Map<String, String> read(Path file) {
    return parse(TextFile.read(file, MAX_BYTES), file);
  }

  /** Like {@link #read}, for the text of {@code file}. */
  public static Map<String, String> parse(String text, Path file) {
    OptionFile reader = new OptionFile();
    reader.add(text, file);
    if (!reader.sawClientGroup) {
      throw new Failure(
          file + " has no [client] section. It needs one with host, port, user and password.");
    }
    return reader.options;
  }

  // No error quotes a line, since it may hold the password.
  private void add(String text, Path file) {
    String group = null;
    int number = 0;
    for (String raw : text.split("\n", -1)) {
      String line = trimmed(raw);
      String place = file + ":" + ++number;
      if (line.isEmpty() || line.startsWith("#") || line.startsWith(";")) {
        continue;
      }
      if (line.startsWith("!")) {
        include(line, file, place);
      } else if (line.startsWith("[")) {
        if (line.indexOf(']') < 0) {
          throw new Failure(place + ": the section's name lacks its ]");
        }
        group = line.substring(1, line.indexOf(']')).strip().toLowerCase(Locale.ROOT);
        sawClientGroup |= GROUPS.contains(group);
      } else if (group == null) {
        throw new Failure(place + ": an option stands before any section. Put [client] above it.");
      } else if (GROUPS.contains(group)) {
        option(withoutComment(line), place);
      }
    }
  }

  private void option(String line, String place) {
    int equals = line.indexOf('=');
    String name =
        trimmed(equals < 0 ? line : line.substring(0, equals))
            .toLowerCase(Locale.ROOT)
            .replace('_', '-');
    if (!name.matches("[a-z0-9-]+")) {
      throw new Failure(place + ": expected name=value");
    }
    String value = equals < 0 ? "true" : unescaped(unquoted(trimmed(line.substring(equals + 1))));
    name = name.startsWith("loose-") ? name.substring("loose-".length()) : name;
    if (name.equals("skip-ssl") || name.equals("disable-ssl")) {
      options.put("ssl", "false");
    } else {
      options.put(name, value);
    }
  }

  private void include(String line, Path file, String place) {
    String[] words = line.split("\\h+", 2);
    if (words.length < 2
        || !(words[0].equals("!include") || words[0].equals("!includedir"))
        || words[1].indexOf('\0') >= 0) {
      throw new Failure(place + ": expected !include FILE or !includedir DIRECTORY");
    }
    Path target = file.resolveSibling(words[1]);
    for (Path included : words[0].equals("!include") ? List.of(target) : optionFilesIn(target)) {
      if (++includes > MAX_INCLUDES) {
        throw new Failure(place + ": more than " + MAX_INCLUDES + " files are included");
      }
      add(TextFile.read(included, MAX_BYTES), included);
    }
  }

  private static List<Path> optionFilesIn(Path directory) {
    try (Stream<Path> files = Files.list(directory)) {
      return files.filter(file -> file.toString().endsWith(".cnf")).sorted().toList();
    } catch (IOException e) {
      throw Failure.of("cannot list " + directory, e);
    }
  }

  /** Text from a web page has no-break spaces around its words; within a password they count. */
  private static String trimmed(String text) {
    String spaced = text.replace('\u00a0', ' ');
    int start = spaced.length() - spaced.stripLeading().length();
    return text.substring(start, start + spaced.strip().length());
  }

  private static String withoutComment(String line) {
    char quote = 0;
    boolean escaped = false;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if ((c == '\'' || c == '"') && !escaped) {
        quote = quote == 0 ? c : quote == c ? 0 : quote;
      } else if (c == '#' && quote == 0) {
        return line.substring(0, i);
      }
      escaped = quote != 0 && c == '\\' && !escaped;
    }
    return line;
  }

  private static String unquoted(String value) {
    boolean quoted =
        value.length() >= 2
            && "'\"".indexOf(value.charAt(0)) >= 0
            && value.charAt(0) == value.charAt(value.length() - 1);
    return quoted ? value.substring(1, value.length() - 1) : value;
  }

  private static String unescaped(String value) {
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < value.length(); i++) {
      int escape =
          value.charAt(i) == '\\' && i + 1 < value.length()
              ? "ntrbs\"'\\".indexOf(value.charAt(i + 1))
              : -1;
      plain.append(escape < 0 ? value.charAt(i) : "\n\t\r\b \"'\\".charAt(escape));
      i += escape < 0 ? 0 : 1;
    }
    return plain.toString();
  }
}
