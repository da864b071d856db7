package jobstats.cli.check;

/** One line of {@code jobstats check}. The text of a warning or a fault says what to do. */
record Finding(Level level, String text) {
  enum Level {
    PASS,
    WARNING,
    FAULT
  }

  static Finding pass(String text) {
    return new Finding(Level.PASS, text);
  }

  static Finding warning(String text) {
    return new Finding(Level.WARNING, text);
  }

  static Finding fault(String text) {
    return new Finding(Level.FAULT, text);
  }
}
