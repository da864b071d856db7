package jobstats.cli.ledger;

import java.util.OptionalDouble;
import jobstats.core.text.Figures;

/** Amounts as the ledger's commands print them. */
final class LedgerText {

  private LedgerText() {}

  static String energy(double kwh) {
    return Figures.significant(kwh, 3) + " kWh";
  }

  static String emissions(OptionalDouble grams) {
    return grams.isEmpty() ? "unknown" : Figures.mass(grams.getAsDouble()) + " CO2e";
  }

  static String bar(double share) {
    return "#".repeat((int) Math.round(40 * Math.clamp(share, 0, 1)));
  }
}
