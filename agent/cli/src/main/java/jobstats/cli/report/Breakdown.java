package jobstats.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.Share;
import jobstats.insight.diagnosis.Grade;

/** One resource by node or by GPU: every row, or the spread and the outliers of very many. */
final class Breakdown {
  private static final int MAX_ROWS = 32;
  private static final int LOWEST = 5;
  private static final int HIGHEST = 3;
  private static final int METER = 20;

  private static final String INDENT = "    ";
  private static final String UNUSED = "  unused";

  private final Page page;
  private final String noun;
  private final Function<Share, String> amounts;
  private final Grade grade;
  private final List<Line> entries = new ArrayList<>();
  private Line total = new Line("Total", Optional.empty(), false);

  private record Line(String name, Optional<Share> share, boolean unused) {
    double percent() {
      return share.map(Share::percent).orElse(0.0);
    }
  }

  /** {@code grade} is that of the whole job. */
  Breakdown(Page page, String noun, Function<Share, String> amounts, Grade grade) {
    this.page = page;
    this.noun = noun;
    this.amounts = amounts;
    this.grade = grade;
  }

  void add(String name, Optional<Share> share, boolean unused) {
    entries.add(new Line(Printable.of(name), share, unused));
    total = new Line(total.name(), Share.sum(total.share(), share), false);
  }

  void write(String title) {
    page.line("  " + title);
    List<Line> known =
        entries.stream()
            .filter(entry -> entry.share().isPresent())
            .sorted(Comparator.comparingDouble(Line::percent))
            .toList();
    if (known.isEmpty()) {
      page.line(INDENT + page.paint(Colour.FAINT, "unknown"));
      return;
    }
    boolean brief = entries.size() > MAX_ROWS && !page.style().allNodes();
    List<Line> shown = new ArrayList<>(brief ? known : entries);
    int hidden = brief ? Math.max(0, known.size() - LOWEST - HIGHEST) : 0;
    if (brief) {
      spread(known);
    }
    if (hidden > 0) {
      shown.subList(LOWEST, LOWEST + hidden).clear();
    }
    if (known.size() > 1) {
      shown.add(total);
    }
    rows(shown, hidden);
  }

  private void spread(List<Line> known) {
    int count = known.size();
    double median = (known.get((count - 1) / 2).percent() + known.get(count / 2).percent()) / 2;
    long unused = known.stream().filter(Line::unused).count();
    int unknown = entries.size() - count;
    page.paragraph(
        INDENT,
        Figures.count(entries.size(), noun)
            + ": lowest "
            + Figures.percent(known.getFirst().percent())
            + ", median "
            + Figures.percent(median)
            + ", highest "
            + Figures.percent(known.getLast().percent())
            + (unused > 0 ? "; " + unused + " unused" : "")
            + (unknown > 0 ? "; " + unknown + " unknown" : ""),
        Colour.BOLD);
  }

  private void rows(List<Line> shown, int hidden) {
    int names = shown.stream().mapToInt(entry -> entry.name().length()).max().orElse(0);
    int tail =
        shown.stream()
            .mapToInt(entry -> figures(entry).length() + (entry.unused() ? UNUSED.length() : 0))
            .max()
            .orElse(0);
    int room = Math.min(METER, Page.WIDTH - INDENT.length() - names - tail - "  []".length());
    for (int i = 0; i < shown.size(); i++) {
      if (i == LOWEST && hidden > 0) {
        page.line(
            INDENT + page.paint(Colour.FAINT, "... " + hidden + " more; --all-nodes shows them"));
      }
      Line entry = shown.get(i);
      page.line(
          INDENT
              + Page.left(entry.name(), names)
              + (room >= METER / 2 ? meter(entry, room) : "")
              + figures(entry)
              + (entry.unused() ? page.paint(Colour.BAD, UNUSED) : ""));
    }
  }

  private String meter(Line entry, int width) {
    int bars = entry.share().map(share -> Meter.bars(share, width)).orElse(0);
    return "  ["
        + page.paint(Colour.of(grade.ofPart(entry.share(), total.share())), "|".repeat(bars))
        + " ".repeat(width - bars)
        + "]";
  }

  private String figures(Line entry) {
    if (entry.share().isEmpty()) {
      return " unknown";
    }
    String percent = Page.right(Figures.fixed(entry.percent(), 1) + "%", 6);
    return (" " + percent + "  " + amounts.apply(entry.share().get())).stripTrailing();
  }
}
