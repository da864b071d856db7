package jobstats.cli.list;

import java.util.OptionalDouble;

/** A sum of what is known, which is itself unknown until something is. */
final class Sum {
  private double total;
  private long terms;

  void add(OptionalDouble term) {
    if (term.isPresent()) {
      total += term.getAsDouble();
      terms++;
    }
  }

  OptionalDouble total() {
    return terms == 0 ? OptionalDouble.empty() : OptionalDouble.of(total);
  }

  long terms() {
    return terms;
  }
}
