package jobstats.lab.bench;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;

/** Runs the named suites, or all, and prints one table. Exits 1 if one fails or misses a target. */
public final class Bench {
  private Bench() {}

  public static void main(String[] arguments) {
    SortedMap<String, Suite> suites = Suites.find();
    List<String> names = arguments.length == 0 ? List.copyOf(suites.keySet()) : List.of(arguments);
    if (!suites.keySet().containsAll(names)) {
      System.err.println(
          "usage: scripts/bench [SUITE...]\nThe suites are "
              + String.join(", ", suites.keySet())
              + ".");
      System.exit(2);
    }
    System.out.printf(
        Locale.ROOT,
        "%d processors, load %.1f before the run. Times are medians.%n",
        Runtime.getRuntime().availableProcessors(),
        ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
    List<Figure> figures = new ArrayList<>();
    boolean ran = true;
    for (String name : names) {
      System.err.println("Running " + name);
      try (Rig rig = new Rig()) {
        figures.addAll(Objects.requireNonNull(suites.get(name)).run(rig));
      } catch (RuntimeException e) {
        System.err.println("bench: " + name + " failed: " + Failure.reason(e));
        ran = false;
      }
    }
    print(Stream.concat(Stream.of(Figure.HEADINGS), figures.stream().map(Figure::cells)).toList());
    System.exit(ran && figures.stream().allMatch(Figure::held) ? 0 : 1);
  }

  private static void print(List<List<String>> rows) {
    int[] widths =
        IntStream.range(0, Figure.HEADINGS.size())
            .map(
                column ->
                    rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow())
            .toArray();
    for (List<String> row : rows) {
      System.out.println(
          IntStream.range(0, widths.length)
              .mapToObj(
                  column -> row.get(column) + " ".repeat(widths[column] - row.get(column).length()))
              .collect(Collectors.joining("  "))
              .stripTrailing());
    }
  }
}
