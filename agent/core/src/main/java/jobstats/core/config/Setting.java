package jobstats.core.config;

import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import org.jspecify.annotations.Nullable;

/** A value in a YAML file, or the lack of one. Every error gives its file, line and full key. */
public final class Setting {
  sealed interface Value {}

  /** A key with nothing after it. */
  record Blank() implements Value {}

  record Scalar(String text) implements Value {}

  record Sequence(List<Setting> items) implements Value {}

  @SuppressWarnings("ArrayRecordComponent") // Years of hours are too many to box.
  record Series(double[] numbers) implements Value {}

  record Mapping(Map<String, Setting> entries) implements Value {}

  private final String source;
  private final String path;
  private final int line;
  private final @Nullable Value value;

  Setting(String source, String path, int line, @Nullable Value value) {
    this.source = source;
    this.path = path;
    this.line = line;
    this.value = value;
  }

  static Setting absent(String source, String path) {
    return new Setting(source, path, 0, null);
  }

  Setting holding(Value content) {
    return new Setting(source, path, line, content);
  }

  /** Whether the key is written, even with nothing after it. */
  public boolean isWritten() {
    return value != null;
  }

  public boolean isSet() {
    return value != null && !(value instanceof Blank);
  }

  public boolean isMapping() {
    return value instanceof Mapping;
  }

  public boolean isList() {
    return value instanceof Sequence;
  }

  /** Fails on any key but {@code known}. Letter case is ignored, and - equals _. */
  public Setting withKeys(String... known) {
    Set<String> seen = new HashSet<>();
    entries()
        .forEach(
            (key, entry) -> {
              if (!Arrays.asList(known).contains(plain(key))) {
                throw entry.error("is not a known key. " + Spelling.hint(key, List.of(known)));
              }
              if (!seen.add(plain(key))) {
                throw entry.error("is set twice. Remove one.");
              }
            });
    return this;
  }

  public Setting get(String key) {
    for (Map.Entry<String, Setting> entry : entries().entrySet()) {
      if (plain(entry.getKey()).equals(key)) {
        return entry.getValue();
      }
    }
    return new Setting(source, path.isEmpty() ? key : path + "." + key, line, null);
  }

  /** The keys and values of a section, as they are spelt. */
  public Map<String, Setting> entries() {
    if (value instanceof Mapping(Map<String, Setting> entries)) {
      return entries;
    }
    if (isSet() && !(value instanceof Scalar(String text) && text.isEmpty())) {
      throw error("must be a section of indented \"key: value\" lines");
    }
    return Map.of();
  }

  /** The items of a list. A single value is a list of one. */
  public List<Setting> items() {
    if (value instanceof Sequence(List<Setting> items)) {
      return items;
    }
    return isSet() ? List.of(this) : List.of();
  }

  /** A list that {@link YamlFile#parseWithSeries} has read. */
  public Optional<double[]> series() {
    return value instanceof Series(double[] numbers) ? Optional.of(numbers) : Optional.empty();
  }

  public List<String> texts() {
    return items().stream().map(Setting::text).toList();
  }

  public Map<String, String> textsByKey() {
    Map<String, String> texts = new LinkedHashMap<>();
    entries().forEach((key, entry) -> texts.put(key, entry.text("")));
    return texts;
  }

  /** What {@code reader} makes of this, if it is set. */
  public <T> Optional<T> ifSet(Function<Setting, T> reader) {
    return isSet() ? Optional.of(reader.apply(this)) : Optional.empty();
  }

  public String text() {
    if (value instanceof Scalar(String text)) {
      return text;
    }
    throw error(
        isSet()
            ? "must be a single value. Put text that starts with [ or { in quotes."
            : "is missing");
  }

  public String text(String fallback) {
    return isSet() ? text() : fallback;
  }

  /** One of {@code choices}, in any letter case. */
  public String choice(Collection<String> choices) {
    String word = text().strip();
    return choices.stream()
        .filter(choice -> plain(choice).equals(plain(word)))
        .findFirst()
        .orElseThrow(
            () -> error("cannot be " + Printable.quoted(word) + ". " + hint(word, choices)));
  }

  /** A few words are read at a glance, and the nearest in spelling can mislead: min for mean. */
  private static String hint(String word, Collection<String> choices) {
    return choices.size() <= 4
        ? "Expected one of: " + String.join(", ", choices) + "."
        : Spelling.hint(word, choices);
  }

  public boolean flag(boolean fallback) {
    return switch (text(Boolean.toString(fallback)).strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw expected("true or false");
    };
  }

  /** A number from {@code least} to {@code most}. */
  public double number(double least, double most) {
    double number = Decimal.parse(text()).orElseThrow(() -> expected("a number, such as 1200.5"));
    if (number < least || number > most) {
      throw expected("a number from " + Decimal.plain(least) + " to " + Decimal.plain(most));
    }
    return number;
  }

  public double number(double fallback, double least, double most) {
    return isSet() ? number(least, most) : fallback;
  }

  public int whole(int least, int most) {
    double number = number(least, most);
    if (number != Math.rint(number)) {
      throw expected("a whole number");
    }
    return (int) number;
  }

  public int whole(int fallback, int least, int most) {
    return isSet() ? whole(least, most) : fallback;
  }

  /** A length of time such as {@code 30s} or {@code 1h30m}; a bare number is in seconds. */
  public Duration duration() {
    return Durations.parse(text())
        .orElseThrow(() -> expected("a length of time, such as 30s, 2m or 1h"));
  }

  public Duration duration(Duration fallback) {
    return isSet() ? duration() : fallback;
  }

  public Duration positiveDuration(Duration fallback) {
    Duration duration = duration(fallback);
    if (duration.toMillis() == 0) {
      throw expected("longer than 0");
    }
    return duration;
  }

  /** A file's path. A relative one starts at the directory of the YAML file. */
  public Path file() {
    String name = text().strip();
    if (name.isEmpty() || name.indexOf('\0') >= 0) {
      throw expected("a path");
    }
    return name.startsWith("~/")
        ? Home.directory().resolve(name.substring(2))
        : Path.of(source).toAbsolutePath().resolveSibling(name).normalize();
  }

  public Optional<Path> optionalFile() {
    return ifSet(Setting::file);
  }

  /** An http or https address without a trailing slash. */
  public URI url() {
    // URI finds no user in an address whose host has an underscore, or that lacks its scheme.
    if (text().matches("(?s)([^/]*//)?[^/]*@.*")) {
      throw error("must not hold a password, as every user can read this file");
    }
    try {
      URI url = new URI(text().strip().replaceAll("/+$", ""));
      if (url.getRawAuthority() != null
          && url.getRawQuery() == null
          && String.valueOf(url.getScheme()).matches("(?i)https?")) {
        return url;
      }
    } catch (URISyntaxException e) {
      throw error("is not an address: " + e.getReason());
    }
    throw expected("an address such as http://host:9090");
  }

  /** A host and a port, not yet resolved. Without a host, it is on loopback. */
  public InetSocketAddress address(String fallback) {
    Matcher parts =
        Pattern.compile("(?:\\[([0-9A-Fa-f:.]+)]|([A-Za-z0-9_.-]*)):(\\d{1,5})")
            .matcher(text(fallback).strip());
    int port = parts.matches() ? Integer.parseInt(parts.group(3)) : 0;
    if (port < 1 || port > 65_535) {
      throw expected("a host and a port, such as " + fallback);
    }
    String host = Objects.requireNonNullElse(parts.group(1), parts.group(2));
    return InetSocketAddress.createUnresolved(host.isEmpty() ? "127.0.0.1" : host, port);
  }

  /** Its whole value, without its place in the file. */
  public String spelling() {
    return switch (value) {
      case Scalar(String text) -> text;
      case Sequence(List<Setting> items) ->
          items.stream().map(Setting::spelling).toList().toString();
      case Mapping(Map<String, Setting> entries) ->
          entries.entrySet().stream()
              .map(entry -> entry.getKey() + ":" + entry.getValue().spelling())
              .sorted()
              .toList()
              .toString();
      case null, default -> "";
    };
  }

  public Failure expected(String what) {
    return error("must be " + what + ", not " + Printable.quoted(text("")));
  }

  public Failure error(String problem) {
    return new Failure(
        source
            + (line > 0 ? ":" + line : "")
            + ": "
            + (path.isEmpty() ? "the file" : Printable.excerpt(path, 200))
            + " "
            + problem);
  }

  static String plain(String key) {
    return key.strip().toLowerCase(Locale.ROOT).replace('-', '_');
  }
}
