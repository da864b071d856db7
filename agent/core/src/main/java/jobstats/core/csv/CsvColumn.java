package jobstats.core.csv;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A column that is known by any of several headings, the earlier ones preferred. */
public record CsvColumn(String label, List<Pattern> headings) {
  /**
   * Each of {@code headings} is a regular expression for a whole heading in lower case, with single
   * spaces for underscores.
   */
  public static CsvColumn named(String label, String... headings) {
    return new CsvColumn(label, Arrays.stream(headings).map(Pattern::compile).toList());
  }

  /** The places in {@code header} of the most preferred heading that occurs. */
  List<Integer> placesIn(List<String> header) {
    List<String> plain =
        header.stream()
            .map(
                cell ->
                    cell.length() > 200
                        ? ""
                        : cell.toLowerCase(Locale.ROOT).replaceAll("[\\s_]+", " ").strip())
            .toList();
    return headings.stream()
        .map(
            heading ->
                IntStream.range(0, plain.size())
                    .filter(i -> heading.matcher(plain.get(i)).matches())
                    .boxed()
                    .toList())
        .filter(places -> !places.isEmpty())
        .findFirst()
        .orElse(List.of());
  }
}
