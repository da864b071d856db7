package jobstats.core.csv;

import jobstats.core.fault.Printable;

/** Anyone's text as one cell of a CSV file that is safe in a terminal and in a spreadsheet. */
public final class CsvCell {
  private CsvCell() {}

  public static String of(String text) {
    String printable = Printable.of(text);
    String start = printable.stripLeading();
    // A spreadsheet runs what starts with one of these, even in quotes.
    String inert =
        !start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0 ? "'" + printable : printable;
    return inert.indexOf(',') < 0 && inert.indexOf('"') < 0 && inert.indexOf(';') < 0
        ? inert
        : '"' + inert.replace("\"", "\"\"") + '"';
  }
}
