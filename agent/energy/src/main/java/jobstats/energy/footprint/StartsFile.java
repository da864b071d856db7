package jobstats.energy.footprint;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jobstats.core.config.YamlFile;
import jobstats.core.csv.CsvColumn;
import jobstats.core.csv.CsvTable;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.TextFile;

/**
 * A CSV file of hourly starts: bare numbers, or a column named for the pattern or "starts". With a
 * column of times, rows go to their own hours and the other hours have none.
 */
final class StartsFile {
  private static final int MAX_HOURS = 1_000_000;
  private static final CsvColumn TIME =
      CsvColumn.named("time", "(date ?)?time.*", "date.*", "hour( \\(?utc\\)?)?");
  private static final Pattern BARE_HEADING = Pattern.compile("(?i)(hourly[_ ])?starts\n");

  /** How a program writes a missing value among the numbers of a single column. */
  private static final Pattern EMPTY_CELL =
      Pattern.compile("(?m)^[\\d.]+\n\"\"(?=(?:\n\"\"){0,1000}+\n[\\d.]+$)");

  /** Not with three decimals: in a spreadsheet's file, 1.234 may be a thousand and more. */
  private static final Pattern PLAIN = Pattern.compile("\\d{1,12}+(\\.(?!\\d{3}$)\\d{0,12})?");

  private StartsFile() {}

  static double[] read(Path file, String pattern, Instant start) {
    String text = TextFile.read(file, ModelFile.MAX_BYTES);
    Matcher gap = EMPTY_CELL.matcher(text);
    if (text.contains("\"\"") && gap.find()) {
      long line = text.substring(0, gap.end()).lines().count();
      throw new Failure(
          file + ":" + line + ": the starts must be a number that is 0 or more, not an empty cell");
    }
    Matcher heading = BARE_HEADING.matcher(text);
    String body = text.substring(heading.lookingAt() ? heading.end() : 0);
    // A table is slower by far, and is not needed for one plain number on each line.
    return !body.isEmpty() && body.lines().allMatch(PLAIN.asMatchPredicate())
        ? body.lines().mapToDouble(Double::parseDouble).toArray()
        : fromTable(text, file, pattern, start);
  }

  private static double[] fromTable(String text, Path file, String pattern, Instant start) {
    CsvColumn starts =
        CsvColumn.named(
            "starts",
            // Without the anchor, a long name takes seconds to compile.
            "^" + Pattern.quote(pattern.toLowerCase(Locale.ROOT).replaceAll("[\\s_]+", " ")),
            "(hourly )?starts",
            "journeys|visits|count|value");
    if (text.lines()
        .allMatch(
            line -> CsvTable.ERROR_CELL.matcher(line).replaceAll("").matches("[-+\\d.,;\"\\s]*"))) {
      return numbers(bare(text, file, starts), starts);
    }
    CsvTable table = CsvTable.parse(text, file.toString(), starts);
    double[] values = numbers(table, starts);
    if (!table.has(TIME)) {
      return values;
    }
    boolean counted =
        !table.hasDateAndClock()
            && table.texts(TIME).stream().allMatch(cell -> cell.matches("\\d{1,6}"))
            && table.heading(TIME).equalsIgnoreCase("hour");
    List<Instant> times =
        counted ? countedHours(table.texts(TIME), start) : table.times(TIME, ZoneOffset.UTC);
    return placed(table, values, times, start);
  }

  /** Numbers with no header: one on each line, or all on one line. */
  private static CsvTable bare(String text, Path file, CsvColumn starts) {
    List<String> lines =
        text.lines()
            .map(line -> line.replace("\"", "").replaceAll("[,;\\s]+$", "").strip())
            .filter(line -> !line.isEmpty())
            .toList();
    if (lines.size() == 1) {
      lines = List.of(lines.getFirst().split(lines.getFirst().contains(";") ? ";" : "[,\\t]", -1));
    } else if (lines.stream().anyMatch(line -> line.contains(","))
        && lines.stream().allMatch(line -> line.matches(".*[,;\\t].*"))) {
      throw new Failure(
          file
              + " may have two columns, or decimal commas. Give it a header row that names the"
              + " column \"starts\".");
    }
    return CsvTable.parse(
        lines.stream()
            .map(line -> '"' + line + '"')
            .collect(Collectors.joining("\n", "starts\n", "\n")),
        file.toString(),
        starts);
  }

  private static double[] numbers(CsvTable table, CsvColumn starts) {
    List<OptionalDouble> cells = table.numbers(starts);
    if (cells.isEmpty()) {
      throw new Failure("the file has no hours");
    }
    double[] values = cells.stream().mapToDouble(cell -> cell.orElse(-1)).toArray();
    for (int row = 0; row < values.length; row++) {
      if (values[row] < 0 || values[row] > YamlFile.MOST_IN_SERIES) {
        String cell = Printable.quoted(table.texts(starts).get(row));
        throw table.error(row, "the starts must be a number that is 0 or more, not " + cell);
      }
    }
    return values;
  }

  /** A column that counts hours may count from 0 or from 1. */
  private static List<Instant> countedHours(List<String> cells, Instant start) {
    long first = Math.min(1, cells.stream().mapToLong(Long::parseLong).min().orElse(0));
    return cells.stream()
        .map(cell -> start.plus(Duration.ofHours(Long.parseLong(cell) - first)))
        .toList();
  }

  private static double[] placed(
      CsvTable table, double[] values, List<Instant> times, Instant start) {
    SortedMap<Integer, Double> byHour = new TreeMap<>();
    for (int row = 0; row < values.length; row++) {
      long seconds = Duration.between(start, times.get(row)).toSeconds();
      if (seconds < 0 || seconds % 3600 != 0 || seconds / 3600 >= MAX_HOURS) {
        throw table.error(
            row, times.get(row) + " is not one of the hours from the model's start, " + start);
      }
      if (byHour.put((int) (seconds / 3600), values[row]) != null) {
        throw table.error(row, "the hour " + times.get(row) + " is listed twice");
      }
    }
    double[] hours = new double[byHour.lastKey() + 1];
    byHour.forEach((hour, value) -> hours[hour] = value);
    return hours;
  }
}
