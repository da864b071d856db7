package jobstats.cli.report;

import java.util.Iterator;
import jobstats.core.fault.Printable;
import jobstats.core.text.TextTable;

/** A report's text, 80 columns wide. Only {@link #line} takes its text as safe for a terminal. */
final class Page {
  static final int WIDTH = 80;
  private static final int LABEL = 15;
  private static final int MAX_VALUE = 250;

  private final StringBuilder text = new StringBuilder();
  private final ReportStyle style;

  Page(ReportStyle style) {
    this.style = style;
  }

  ReportStyle style() {
    return style;
  }

  String paint(Colour colour, String safe) {
    return style.colour() ? colour.on(safe) : safe;
  }

  void line(String safe) {
    text.append(safe.stripTrailing()).append('\n');
  }

  void heading(String title) {
    line(text.isEmpty() ? "=".repeat(WIDTH) : "");
    line(" ".repeat((WIDTH - title.length()) / 2) + paint(Colour.BOLD, title));
    line("=".repeat(WIDTH));
  }

  void field(String label, String value) {
    field(label, value, Colour.PLAIN);
  }

  void field(String label, String value, Colour colour) {
    wrap(
        right(label, LABEL) + ": ",
        value.isEmpty() ? "unknown" : Printable.excerpt(value, MAX_VALUE),
        colour);
  }

  /** A paragraph whose later lines start under its first. */
  void paragraph(String lead, String words, Colour colour) {
    wrap(lead, Printable.of(words), colour);
  }

  /** A table under its first row. */
  void table(TextTable table) {
    Iterator<String> lines = table.lines().iterator();
    line("  " + paint(Colour.BOLD, lines.next()));
    lines.forEachRemaining(row -> line("  " + row));
  }

  static String left(String safe, int width) {
    return safe + " ".repeat(Math.max(0, width - safe.length()));
  }

  static String right(String safe, int width) {
    return " ".repeat(Math.max(0, width - safe.length())) + safe;
  }

  private void wrap(String lead, String safe, Colour colour) {
    int room = WIDTH - lead.length();
    String start = lead;
    int from = 0;
    do {
      int to = fitting(safe, from, room);
      int space = to < safe.length() ? safe.lastIndexOf(' ', to) : -1;
      line(start + paint(colour, safe.substring(from, space > from ? space : to)));
      from = space > from ? space + 1 : to;
      start = " ".repeat(lead.length());
    } while (from < safe.length());
  }

  /** Where {@code room} columns end. From U+2E80 on, most characters take two. */
  private static int fitting(String safe, int from, int room) {
    int to = from;
    for (int used = 0; to < safe.length(); to = safe.offsetByCodePoints(to, 1)) {
      used += safe.codePointAt(to) >= 0x2e80 ? 2 : 1;
      if (used > room) {
        break;
      }
    }
    return to;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
