package jobstats.cli.list;

import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.assessment.Share;

/** One value of a list, before a format spells it. */
public sealed interface Cell {
  Cell UNKNOWN = new Unknown();

  record Unknown() implements Cell {}

  record Text(String text) implements Cell {}

  record Truth(boolean value) implements Cell {}

  /** {@code mark} stands before it in a table. */
  record Amount(double value, Unit unit, String mark) implements Cell {}

  /** What an amount counts, with the decimals that programs get. */
  enum Unit {
    COUNT(0),
    SECONDS(0),
    BYTES(0),
    PERCENT(1),
    HOURS(4),
    KILOWATT_HOURS(6),
    GRAMS(3),
    MONEY(4);

    private final int places;

    Unit(int places) {
      this.places = places;
    }

    int places() {
      return places;
    }
  }

  static Cell of(String text) {
    return new Text(text);
  }

  static Cell of(double value, Unit unit) {
    return Double.isFinite(value) ? new Amount(value, unit, "") : UNKNOWN;
  }

  static Cell of(OptionalDouble value, Unit unit) {
    return of(value.orElse(Double.NaN), unit);
  }

  /** A figure of a bill, marked with > if a part is missing, or else with ~ if one is estimated. */
  static Cell of(OptionalDouble value, Unit unit, EnergyBill bill) {
    return value.isEmpty() ? UNKNOWN : new Amount(value.getAsDouble(), unit, bill.mark(">", "~"));
  }

  static Cell of(Optional<Share> share) {
    return share.isPresent() ? of(share.get().percent(), Unit.PERCENT) : UNKNOWN;
  }
}
