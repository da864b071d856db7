package jobstats.cli.report;

import jobstats.insight.diagnosis.Grade;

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

  static Colour of(Grade grade) {
    return switch (grade) {
      case NONE -> PLAIN;
      case GOOD -> GOOD;
      case FAIR -> FAIR;
      case BAD -> BAD;
    };
  }

  String on(String text) {
    return this == PLAIN || text.isEmpty() ? text : "\u001b[" + code + "m" + text + "\u001b[0m";
  }
}
