package jobstats.lab.bench;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;

/**
 * Runs the named suites, or all, and prints a table for each. Exits 1 if one fails or misses a
 * target.
 */
public final class Bench {
  private static final int MOST_LINES = 10;

  private Bench() {}

  public static void main(String[] arguments) {
    Map<String, Suite> suites = choose(List.of(arguments));
    System.out.printf(
        Locale.ROOT,
        "%d processors, load %.1f before the run. Times are medians.%n",
        Runtime.getRuntime().availableProcessors(),
        ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
    List<String> faults = new ArrayList<>();
    int number = 0;
    for (Map.Entry<String, Suite> suite : suites.entrySet()) {
      System.out.printf(
          Locale.ROOT, "%n== %s (%d of %d)%n", suite.getKey(), ++number, suites.size());
      run(suite.getValue()).ifPresent(fault -> faults.add(suite.getKey() + " " + fault));
    }
    System.out.println(
        faults.isEmpty()
            ? "\nEvery suite ran, and every target held."
            : "\nbench: " + String.join("; ", faults) + ".");
    System.exit(faults.isEmpty() ? 0 : 1);
  }

  private static Map<String, Suite> choose(List<String> arguments) {
    SortedMap<String, Suite> known = Suites.find();
    Map<String, Suite> chosen = new LinkedHashMap<>();
    for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
      String word = words.next();
      Suite suite = known.get(word);
      if (suite != null) {
        chosen.put(word, suite);
      } else if (word.equals("--peer") && words.hasNext()) {
        chosen.put("peer", new Comparison(Path.of(words.next())));
      } else if (word.equals("--log") && words.hasNext()) {
        chosen.put("advice-record", new WorkloadReplay(Path.of(words.next())));
      } else {
        System.err.println(
            "usage: scripts/bench [--peer DIR] [--log FILE] [SUITE...]\nThe suites are "
                + String.join(", ", known.keySet())
                + ".");
        System.exit(word.equals("--help") ? 0 : 2);
      }
    }
    return chosen.isEmpty() ? known : chosen;
  }

  /** Says what went wrong, if anything did. Nothing that a suite throws stops the others. */
  private static Optional<String> run(Suite suite) {
    Instant began = Instant.now();
    try (Rig rig = new Rig()) {
      List<Figure> figures = suite.run(rig);
      print(
          Stream.concat(Stream.of(Figure.HEADINGS), figures.stream().map(Figure::cells)).toList());
      return figures.stream().allMatch(Figure::held)
          ? Optional.empty()
          : Optional.of("missed a target");
    } catch (RuntimeException | AssertionError | LinkageError e) {
      System.out.println("FAILED:");
      Failure.reason(e).lines().limit(MOST_LINES).forEach(System.out::println);
      return Optional.of("failed");
    } finally {
      Rig.progress("took " + Duration.between(began, Instant.now()).toSeconds() + " s");
    }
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
