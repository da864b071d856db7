package jobstats.core.csv;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.TextFile;

/** The rows under a CSV file's header. What can be read in two ways is an error, never a guess. */
public final class CsvTable {
  private static final int MAX_BYTES = 64 << 20;
  private static final int MAX_TITLE_ROWS = 50;
  private static final int MAX_ROWS = 1_000_000;
  private static final int MAX_COLUMNS = 1000;

  private static final Pattern UNIT =
      Pattern.compile("(?i)|-|%|utc|[(\\[].*[)\\]]|[a-z].*/ ?([kmg]?wh|[mg]j)");

  /** What a spreadsheet writes in place of a value, in any language. It is no comment. */
  public static final Pattern ERROR_CELL = Pattern.compile("#([^\\s#a-z]+[!?]|N/?[ABDV]|I/T|Н/Д)");

  private static final String ZONE = "( ?[(\\[].*[)\\]]| (utc|gmt))?";
  private static final CsvColumn DATE = CsvColumn.named("date", "(date|day)" + ZONE);
  private static final CsvColumn CLOCK =
      CsvColumn.named("time of day", "(start )?time( of day)?" + ZONE, "hour" + ZONE);
  private static final Pattern CLOCK_CELL = Pattern.compile("(?i)\\d{1,2}([:.]\\d\\d.*| ?[ap]m)?");
  private static final Pattern FOOTER = Pattern.compile("(?i)((grand )?total|sum|average|mean):?");

  private record Line(int number, List<String> cells) {}

  private final String source;
  private final char separator;
  private final List<String> header;
  private final List<String> units;
  private final List<Line> rows;

  private CsvTable(
      String source, char separator, List<String> header, List<String> units, List<Line> rows) {
    this.units = units;
    this.source = source;
    this.separator = separator;
    this.header = header;
    this.rows = rows;
  }

  /** Reads a file whose header is the first row that has all of {@code required}. */
  public static CsvTable read(Path file, CsvColumn... required) {
    return parse(TextFile.read(file, MAX_BYTES), file.toString(), required);
  }

  /** Like {@link #read}; an error calls the text {@code source}. */
  public static CsvTable parse(String text, String source, CsvColumn... required) {
    int offset = 0;
    for (int line = 1; line <= MAX_TITLE_ROWS && offset < text.length(); line++) {
      int end = text.indexOf('\n', offset) < 0 ? text.length() : text.indexOf('\n', offset);
      Optional<Character> separator = separator(text.substring(offset, end), required);
      if (separator.isPresent()) {
        try {
          return of(source, separator.get(), lines(text.substring(offset), separator.get(), line));
        } catch (JsonProcessingException e) {
          throw new Failure(
              source + " is not valid CSV: " + Printable.excerpt(e.getOriginalMessage(), 200), e);
        } catch (IOException e) {
          throw Failure.of("cannot read " + source, e);
        }
      }
      offset = end + 1;
    }
    throw new Failure(
        source
            + " has no header row with the columns "
            + Arrays.stream(required).map(CsvColumn::label).collect(Collectors.joining(" and "))
            + " in its first "
            + MAX_TITLE_ROWS
            + " lines");
  }

  /** The separator that makes a header of {@code line}, with the most columns. */
  private static Optional<Character> separator(String line, CsvColumn... required) {
    Optional<Character> best = Optional.empty();
    int most = 0;
    for (char candidate : new char[] {',', ';', '\t', '|'}) {
      try {
        for (Line row : lines(line, candidate, 1)) {
          List<List<Integer>> places =
              Arrays.stream(required).map(column -> column.placesIn(row.cells())).toList();
          if (row.cells().size() > most
              && !places.contains(List.<Integer>of())
              && Set.copyOf(places).size() == required.length) {
            most = row.cells().size();
            best = Optional.of(candidate);
          }
        }
      } catch (IOException _) {
        // A title, or quotes that fit another separator.
      }
    }
    return best;
  }

  private static List<Line> lines(String text, char separator, int firstLine) throws IOException {
    List<Line> lines = new ArrayList<>();
    try (CsvParser parser = new CsvFactory().createParser(text)) {
      parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
      parser.configure(CsvParser.Feature.TRIM_SPACES, separator != '\t');
      while (parser.nextToken() == JsonToken.START_ARRAY) {
        int number = firstLine + parser.currentLocation().getLineNr() - 1;
        List<String> cells = new ArrayList<>();
        while (parser.nextToken() == JsonToken.VALUE_STRING) {
          cells.add(parser.getText().replace('\u00a0', ' ').replace('\u202f', ' ').strip());
          if (cells.size() > MAX_COLUMNS || lines.size() > MAX_ROWS) {
            throw new IOException(
                "it has more than " + MAX_ROWS + " rows or " + MAX_COLUMNS + " columns");
          }
        }
        while (!cells.isEmpty() && cells.getLast().isEmpty()) {
          cells.removeLast();
        }
        if (!cells.isEmpty()
            && (!cells.getFirst().startsWith("#")
                || ERROR_CELL.matcher(cells.getFirst()).matches())) {
          lines.add(new Line(number, cells));
        }
      }
    }
    return lines;
  }

  private static CsvTable of(String source, char separator, List<Line> lines) {
    List<String> header = lines.getFirst().cells();
    // Exports that were joined end to end repeat their header.
    List<Line> rows =
        new ArrayList<>(lines.stream().filter(line -> !line.cells().equals(header)).toList());
    boolean hasUnits =
        !rows.isEmpty() && rows.getFirst().cells().stream().allMatch(UNIT.asMatchPredicate());
    List<String> units = hasUnits ? rows.removeFirst().cells() : List.of();
    while (!rows.isEmpty() && FOOTER.matcher(rows.getLast().cells().getFirst()).matches()) {
      rows.removeLast();
    }
    CsvTable table = new CsvTable(source, separator, header, units, rows);
    for (int row = 0; row < table.size(); row++) {
      if (table.rows.get(row).cells().size() > header.size()) {
        throw table.error(
            row,
            "has more cells than the header. Put quotes around a value that holds "
                + Printable.quoted(String.valueOf(separator))
                + ".");
      }
    }
    return table;
  }

  public int size() {
    return rows.size();
  }

  public boolean has(CsvColumn column) {
    return !column.placesIn(header).isEmpty();
  }

  /** The column's heading as the file spells it. */
  public String heading(CsvColumn column) {
    return header.get(place(column));
  }

  /** What a row of units under the header says of the column; else empty. */
  public String unit(CsvColumn column) {
    return place(column) < units.size() ? units.get(place(column)) : "";
  }

  public List<String> texts(CsvColumn column) {
    int place = place(column);
    return rows.stream()
        .map(Line::cells)
        .map(cells -> place < cells.size() ? cells.get(place) : "")
        .toList();
  }

  /** The column's numbers; empty where a cell is blank or says that it has no value. */
  public List<OptionalDouble> numbers(CsvColumn column) {
    List<String> cells = texts(column);
    if (heading(column).contains("%")) {
      cells =
          cells.stream()
              .map(cell -> cell.endsWith("%") ? cell.substring(0, cell.length() - 1).strip() : cell)
              .toList();
    }
    return new NumberColumn(cells, separator, this::error).read();
  }

  /**
   * The column's times, or those of a column of dates and one of times of day together. One with no
   * offset is in {@code zone}, unless a heading says UTC.
   */
  public List<Instant> times(CsvColumn column, ZoneId zone) {
    boolean apart = hasDateAndClock();
    String heading = apart ? heading(DATE) + heading(CLOCK) : heading(column);
    boolean utc = heading.toUpperCase(Locale.ROOT).matches("(?s).*(UTC|GMT(?! ?[+-])).*");
    return new TimeColumn(
            apart ? joinedTimes() : texts(column), utc ? ZoneOffset.UTC : zone, this::error)
        .read();
  }

  public boolean hasDateAndClock() {
    return has(DATE) && has(CLOCK) && texts(CLOCK).stream().anyMatch(CLOCK_CELL.asMatchPredicate());
  }

  /** Bare hours that include 24 count from 1. */
  private List<String> joinedTimes() {
    List<String> dates = texts(DATE);
    List<String> clocks = texts(CLOCK);
    boolean fromOne =
        clocks.contains("24") && clocks.stream().allMatch(cell -> cell.matches("0?[1-9]|[12]\\d"));
    List<String> times = new ArrayList<>();
    for (int row = 0; row < size(); row++) {
      if (clocks.get(row).isEmpty()) {
        throw error(row, "has no time of day");
      }
      times.add(
          dates.get(row)
              + " "
              + (fromOne
                  ? Integer.toString(Integer.parseInt(clocks.get(row)) - 1)
                  : clocks.get(row)));
    }
    return times;
  }

  /** An error that gives the file and the line of {@code row}, which counts from 0. */
  public Failure error(int row, String problem) {
    return new Failure(source + ":" + rows.get(row).number() + ": " + problem);
  }

  private int place(CsvColumn column) {
    List<Integer> places = column.placesIn(header);
    if (places.size() != 1) {
      throw new Failure(
          source + " must have one column for " + column.label() + ", and has " + places.size());
    }
    return places.getFirst();
  }
}
