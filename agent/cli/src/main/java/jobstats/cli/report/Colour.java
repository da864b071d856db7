package jobstats.cli.report;

import jobstats.insight.assessment.Share;

/** A terminal's colours, by what they mean here. */
enum Colour {
  PLAIN(""),
  BOLD("1"),
  FAINT("2"),
  GOOD("32"),
  FAIR("33"),
  BAD("1;31");

  private final String code;

  Colour(String code) {
    this.code = code;
  }

  /** For a CPU's load, with the limits of the built-in notes. */
  static Colour ofCpu(Share share) {
    return graded(share, 65, 80);
  }

  static Colour ofGpu(Share share) {
    return graded(share, 15, 25);
  }

  String on(String text) {
    return this == PLAIN || text.isEmpty() ? text : "\u001b[" + code + "m" + text + "\u001b[0m";
  }

  private static Colour graded(Share share, int bad, int fair) {
    long percent = Math.round(share.percent());
    return percent < bad ? BAD : percent < fair ? FAIR : GOOD;
  }
}
