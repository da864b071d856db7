package jobstats.core.job;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/** Slurm's host lists, such as {@code n[01-04,07],g1}, of up to 200,000 names. */
public final class HostList {
  private static final int MAX_HOSTS = 200_000;
  private static final int MAX_NAME = 255;
  private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");
  private static final Pattern NUMBERED = Pattern.compile("(.*\\D|)(\\d{1,18})");
  private static final int MAX_BRIEF = 200;

  private HostList() {}

  /** The list of these names, each once and in order. */
  public static String of(Collection<String> hosts) {
    Map<String, SortedSet<String>> stems = new TreeMap<>();
    SortedSet<String> parts = new TreeSet<>();
    Comparator<String> byValue =
        Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());
    for (String host : hosts) {
      Matcher name = NUMBERED.matcher(host);
      if (name.matches()) {
        stems.computeIfAbsent(name.group(1), _ -> new TreeSet<>(byValue)).add(name.group(2));
      } else {
        parts.add(host);
      }
    }
    stems.forEach(
        (stem, numbers) ->
            parts.add(stem + (numbers.size() == 1 ? numbers.first() : ranges(numbers))));
    return String.join(",", parts);
  }

  /** The list for a message. A long one is cut, and says how many hosts it has. */
  public static String brief(Set<String> hosts) {
    String list = of(hosts);
    return Printable.excerpt(list, MAX_BRIEF)
        + (list.length() > MAX_BRIEF ? " (" + hosts.size() + " in all)" : "");
  }

  private static String ranges(SortedSet<String> sorted) {
    List<String> numbers = List.copyOf(sorted);
    StringJoiner ranges = new StringJoiner(",", "[", "]");
    int first = 0;
    for (int i = 0; i < numbers.size(); i++) {
      String next = padded(Long.parseLong(numbers.get(i)) + 1, numbers.get(first).length());
      if (i + 1 == numbers.size() || !numbers.get(i + 1).equals(next)) {
        ranges.add(numbers.get(first) + (i == first ? "" : "-" + numbers.get(i)));
        first = i + 1;
      }
    }
    return ranges.toString();
  }

  private static String padded(long number, int width) {
    String digits = Long.toString(number);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }

  public static List<String> expand(String list) {
    if (list.equals("None assigned") || list.equals("(null)")) {
      return List.of();
    }
    List<String> hosts = new ArrayList<>();
    for (String pattern : splitOutside(list, '[', ']')) {
      if (!pattern.isBlank()) {
        hosts.addAll(expandOne(pattern.strip(), MAX_HOSTS - hosts.size(), list));
      }
    }
    return hosts;
  }

  /** The name without its domain. An address stays whole. */
  public static String shortName(String host) {
    int dot = host.indexOf('.');
    return dot <= 0 || Character.isDigit(host.charAt(host.length() - 1))
        ? host
        : host.substring(0, dot);
  }

  public static boolean sameHost(String one, String other) {
    return shortName(one).equals(shortName(other));
  }

  /** Splits at the commas that are not between {@code open} and {@code close}. */
  public static List<String> splitOutside(String text, char open, char close) {
    List<String> parts = new ArrayList<>();
    boolean inside = false;
    int from = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      inside = c == open || (inside && c != close);
      if (c == ',' && !inside) {
        parts.add(text.substring(from, i));
        from = i + 1;
      }
    }
    parts.add(text.substring(from));
    return parts;
  }

  private static List<String> expandOne(String pattern, int room, String list) {
    if (room > 0
        && pattern.length() <= MAX_NAME
        && pattern.indexOf('[') < 0
        && pattern.indexOf(']') < 0) {
      return List.of(pattern);
    }
    List<String> names = List.of("");
    int from = 0;
    for (int open; (open = pattern.indexOf('[', from)) >= 0; ) {
      int close = pattern.indexOf(']', open);
      if (close < 0) {
        throw bad(list, "a [ is not closed");
      }
      names =
          append(
              names,
              pattern.substring(from, open),
              numbers(pattern.substring(open + 1, close), room / names.size(), list),
              list);
      from = close + 1;
    }

    if (names.size() > room) {
      throw tooMany(list);
    }
    return append(names, pattern.substring(from), List.of(""), list);
  }

  private static List<String> append(
      List<String> names, String text, List<String> numbers, String list) {
    if (text.indexOf(']') >= 0) {
      throw bad(list, "a ] has no [");
    }
    List<String> longer = new ArrayList<>();
    for (String name : names) {
      if (name.length() + text.length() > MAX_NAME) {
        throw bad(list, "a name is longer than " + MAX_NAME + " characters");
      }
      numbers.forEach(number -> longer.add(name + text + number));
    }
    return longer;
  }

  private static List<String> numbers(String ranges, int room, String list) {
    List<String> numbers = new ArrayList<>();
    for (String range : ranges.split(",", -1)) {
      Matcher bounds = RANGE.matcher(range.strip());
      if (!bounds.matches()) {
        throw bad(list, Printable.quoted(range) + " is not a number or a range");
      }
      long low = Long.parseLong(bounds.group(1));
      long high = bounds.group(2) == null ? low : Long.parseLong(bounds.group(2));
      if (high < low) {
        throw bad(list, "the range " + range + " runs backwards");
      }
      if (high - low >= room - numbers.size()) {
        throw tooMany(list);
      }
      for (long n = low; n <= high; n++) {
        numbers.add(padded(n, bounds.group(1).length()));
      }
    }
    return numbers;
  }

  private static Failure tooMany(String list) {
    return bad(list, "it names more than " + MAX_HOSTS + " hosts");
  }

  private static Failure bad(String list, String why) {
    return new Failure("cannot read the host list " + Printable.quoted(list) + ": " + why);
  }
}
