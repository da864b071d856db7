package jobstats.core.config;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.TextFile;

/** Reads one YAML document of up to 3 MiB and 32 levels into {@link Setting}s. */
public final class YamlFile {
  /** The largest number in a series. */
  public static final double MOST_IN_SERIES = 1e12;

  private static final int MAX_BYTES = 3 << 20;
  private static final int MAX_DEPTH = 32;

  /** YAML takes a no-break space for a letter, and would give a line with one another meaning. */
  private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^[ -]*+([\\w-]++:)?\u00a0");

  /** SnakeYAML says this of any character that may not start a value, though it fits only a tab. */
  private static final String NO_INDENTATION = "\\.? \\(Do not use [^\\\\].*";

  /** Jackson names the features that would let a program accept the text. */
  private static final String FOR_PROGRAMMERS =
      "(?s):? (enable `|\\(not recognized as one since).*";

  private final String source;
  private final JsonParser parser;
  private final JsonFactory syntax;
  private final String seriesKey;

  private YamlFile(String source, JsonParser parser, JsonFactory syntax, String seriesKey) {
    this.source = source;
    this.parser = parser;
    this.syntax = syntax;
    this.seriesKey = seriesKey;
  }

  public static Setting read(Path file) {
    return parse(TextFile.read(file, MAX_BYTES), file.toString());
  }

  /** Like {@link #read}. A file named .json is read as that, in which tabs may indent. */
  public static Setting readYamlOrJson(Path file) {
    return file.toString().endsWith(".json")
        ? parse(
            TextFile.read(file, MAX_BYTES),
            file.toString(),
            JsonFactory.builder().enable(JsonReadFeature.ALLOW_TRAILING_COMMA).build(),
            "")
        : read(file);
  }

  /** Parses {@code text}, which errors call {@code source}. */
  public static Setting parse(String text, String source) {
    return parse(text, source, new YAMLFactory(), "");
  }

  /** The same, with each list under {@code key} read as {@link Setting#series}, of any length. */
  public static Setting parseWithSeries(String text, String source, String key) {
    return parse(text, source, new SeriesScanner(text), key);
  }

  private static Setting parse(String text, String source, JsonFactory syntax, String seriesKey) {
    Matcher space = NO_BREAK_SPACE.matcher(text);
    if (text.indexOf('\u00a0') >= 0 && space.find()) {
      throw new Failure(
          source
              + ":"
              + text.substring(0, space.end()).lines().count()
              + ": this line has a no-break space, as text from a web page does. Use plain"
              + " spaces.");
    }
    try (JsonParser parser = syntax.createParser(new StringReader(text))) {
      if (parser.nextToken() == null) {
        return Setting.absent(source, "");
      }
      Setting root = new YamlFile(source, parser, syntax, seriesKey).value("", 1, 0);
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

  /** Reads one top-level section, even if the rest of the file is not valid YAML. */
  public static Setting readSection(Path file, String name) {
    String text = TextFile.read(file, MAX_BYTES);
    List<String> lines = text.lines().dropWhile(line -> !line.startsWith(name + ":")).toList();
    long length =
        lines.stream()
            .skip(1)
            .takeWhile(line -> line.isEmpty() || line.startsWith(" ") || line.startsWith("#"))
            .count();
    return parse(
            lines.isEmpty() ? text : String.join("\n", lines.subList(0, (int) length + 1)),
            file.toString())
        .get(name);
  }

  private static Failure syntaxError(String source, JsonProcessingException e) {
    if (e.getCause() instanceof org.yaml.snakeyaml.error.MarkedYAMLException marked
        && marked.getProblemMark() != null) {
      return new Failure(
          source
              + ":"
              + (marked.getProblemMark().getLine() + 1)
              + ": not valid YAML: "
              + Printable.excerpt(marked.getProblem().replaceFirst(NO_INDENTATION, ""), 160)
              + ". Check the indentation, quotes and brackets up to this line.",
          e);
    }
    return new Failure(
        source
            + (e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr())
            + ": cannot be read: "
            + Printable.excerpt(
                String.valueOf(e.getOriginalMessage()).replaceFirst(FOR_PROGRAMMERS, ""), 160),
        e);
  }

  private Setting value(String path, int line, int depth) throws IOException {
    Setting here = new Setting(source, path, line, null);
    if (depth > MAX_DEPTH) {
      throw here.error("is nested deeper than " + MAX_DEPTH + " levels");
    }
    if (parser instanceof YAMLParser yaml && yaml.isCurrentAlias()) {
      throw here.error(
          "is an alias (*name), which is not supported. Write the value out, or put it in quotes if"
              + " it is text.");
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> here.holding(mapping(path, depth));
      case START_ARRAY -> {
        if (syntax instanceof SeriesScanner scanner
            && Setting.plain(path).endsWith("." + seriesKey)) {
          yield here.holding(series(scanner, path, depth));
        }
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

  private Setting.Series series(SeriesScanner scanner, String path, int depth) throws IOException {
    DoubleStream.Builder numbers = DoubleStream.builder();
    for (int item = 1; parser.nextToken() != JsonToken.END_ARRAY; item++) {
      numbers.add(value(path + "[" + item + "]", line(), depth + 1).number(0, MOST_IN_SERIES));
      item += scanner.takeNumbers(numbers);
    }
    return new Setting.Series(numbers.build().toArray());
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
