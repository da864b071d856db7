package jobstats.cli.check;

/** One line of {@code jobstats check}. The text of a warning or a fault says what to do. */
record CheckResult(Level level, String text) {
  enum Level {
    PASS,
    WARNING,
    FAULT
  }

  static CheckResult pass(String text) {
    return new CheckResult(Level.PASS, text);
  }

  static CheckResult warning(String text) {
    return new CheckResult(Level.WARNING, text);
  }

  static CheckResult fault(String text) {
    return new CheckResult(Level.FAULT, text);
  }
}
