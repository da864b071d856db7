package jobstats.insight.table;

import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.text.FigureUnit;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.assessment.Share;

/** One value of a list, before a format spells it. */
public sealed interface Cell {
  Cell UNKNOWN = new Unknown();

  record Unknown() implements Cell {}

  record Text(String text) implements Cell {}

  record Truth(boolean value) implements Cell {}

  /** {@code mark} stands before it in a table. */
  record Amount(double value, FigureUnit unit, String mark) implements Cell {}

  static Cell of(String text) {
    return new Text(text);
  }

  static Cell of(double value, FigureUnit unit) {
    return Double.isFinite(value) ? new Amount(value, unit, "") : UNKNOWN;
  }

  static Cell of(OptionalDouble value, FigureUnit unit) {
    return of(value.orElse(Double.NaN), unit);
  }

  /** A figure of a bill, marked with > if a part is missing, or else with ~ if one is estimated. */
  static Cell of(OptionalDouble value, FigureUnit unit, EnergyBill bill) {
    return value.isEmpty() ? UNKNOWN : new Amount(value.getAsDouble(), unit, bill.mark(">", "~"));
  }

  static Cell of(Optional<Share> share) {
    return share.isPresent() ? of(share.get().percent(), FigureUnit.PERCENT) : UNKNOWN;
  }
}
