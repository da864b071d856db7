package jobstats.cli.report;

import java.util.Optional;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.Share;
import jobstats.insight.diagnosis.Grade;

/** A share as a row of bars. */
final class Meter {
  static final int WIDE = 50;

  private Meter() {}

  /** The start of a line of {@link #WIDE} columns, so that meters and sparklines line up. */
  static String label(String name) {
    return "  " + Page.left(name, 17);
  }

  /** A line whose meter ends in the whole percentage. */
  static void write(Page page, String name, Optional<Share> share, Grade grade) {
    String figure =
        share
            .map(known -> known.percent() >= 9999.5 ? ">9999%" : Figures.percent(known.percent()))
            .orElse("unknown");
    int bars = Math.min(share.map(known -> bars(known, WIDE)).orElse(0), WIDE - figure.length());
    page.line(
        label(name)
            + "["
            + page.paint(Colour.of(grade), "|".repeat(bars))
            + " ".repeat(WIDE - bars - figure.length())
            + page.paint(share.isPresent() ? Colour.BOLD : Colour.FAINT, figure)
            + "]");
  }

  static String percent(Optional<Share> share) {
    return share.map(known -> Figures.percent(known.percent())).orElse("?");
  }

  static int bars(Share share, int width) {
    return Math.clamp(Math.round(share.percent() * width / 100), 0, width);
  }
}
