package jobstats.core.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/** Reads one YAML document of up to 3 MiB and 32 levels into {@link Setting}s. */
public final class YamlFile {
  private static final int MAX_BYTES = 3 << 20;
  private static final int MAX_DEPTH = 32;

  private final String source;
  private final YAMLParser parser;

  private YamlFile(String source, YAMLParser parser) {
    this.source = source;
    this.parser = parser;
  }

  public static Setting read(Path file) {
    return parse(TextFile.read(file, MAX_BYTES), file.toString());
  }

  /** Parses {@code text}, which errors call {@code source}. */
  public static Setting parse(String text, String source) {
    try (YAMLParser parser =
        new YAMLFactory().createParser(new StringReader(withPlainIndents(text)))) {
      if (parser.nextToken() == null) {
        return Setting.absent(source, "");
      }
      Setting root = new YamlFile(source, parser).value("", 1, 0);
      while (parser.nextToken() != null) {
        if (!parser.getText().isEmpty() && parser.currentToken() != JsonToken.VALUE_NULL) {
          throw new Failure(
              source
                  + ":"
                  + parser.currentTokenLocation().getLineNr()
                  + ": a second YAML document starts here. Remove the --- above it.");
        }
      }
      return root;
    } catch (JsonProcessingException e) {
      throw syntaxError(source, e);
    } catch (IOException e) {
      throw Failure.of("cannot read " + source, e);
    }
  }

  /** Text copied from a web page is indented with no-break spaces, and some editors use tabs. */
  private static String withPlainIndents(String text) {
    if (text.indexOf('\t') < 0 && text.indexOf('\u00a0') < 0) {
      return text;
    }
    boolean onlyTabs =
        text.lines()
            .noneMatch(
                line -> line.startsWith(" ") && !line.isBlank() && !line.strip().startsWith("#"));
    StringBuilder plain = new StringBuilder();
    for (String line : text.replace('\u00a0', ' ').split("\n", -1)) {
      String content = line.strip();
      // Where tabs and spaces are mixed, the nesting depends on the editor: let the parser refuse.
      String indent =
          content.isEmpty() || content.startsWith("#")
              ? ""
              : line.substring(0, line.indexOf(content));
      plain
          .append(onlyTabs ? indent.replace("\t", "  ") : indent)
          .append(content.replace(":\t", ": "))
          .append('\n');
    }
    return plain.toString();
  }

  private static Failure syntaxError(String source, JsonProcessingException e) {
    if (e.getCause() instanceof org.yaml.snakeyaml.error.MarkedYAMLException marked
        && marked.getProblemMark() != null) {
      return new Failure(
          source
              + ":"
              + (marked.getProblemMark().getLine() + 1)
              + ": not valid YAML: "
              + Printable.excerpt(marked.getProblem(), 160),
          e);
    }
    return new Failure(
        source
            + ": not valid YAML: "
            + Printable.excerpt(String.valueOf(e.getOriginalMessage()), 160),
        e);
  }

  private Setting value(String path, int line, int depth) throws IOException {
    Setting here = new Setting(source, path, line, null);
    if (depth > MAX_DEPTH) {
      throw here.error("is nested deeper than " + MAX_DEPTH + " levels");
    }
    if (parser.isCurrentAlias()) {
      throw here.error("is an alias, which is not supported. Write the value out.");
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> here.holding(mapping(path, depth));
      case START_ARRAY -> {
        List<Setting> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(value(path + "[" + (items.size() + 1) + "]", line(), depth + 1));
        }
        yield here.holding(new Setting.Sequence(items));
      }
      case VALUE_NULL -> here.holding(new Setting.Blank());
      default -> here.holding(new Setting.Scalar(parser.getText()));
    };
  }

  private Setting.Mapping mapping(String path, int depth) throws IOException {
    Map<String, Setting> entries = new LinkedHashMap<>();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String key = parser.currentName();
      int line = line();
      parser.nextToken();
      Setting value = value(path.isEmpty() ? key : path + "." + key, line, depth + 1);
      if (entries.put(key, value) != null) {
        throw value.error("is set twice. Remove one.");
      }
    }
    return new Setting.Mapping(entries);
  }

  private int line() {
    return parser.currentTokenLocation().getLineNr();
  }
}
