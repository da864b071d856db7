package jobstats.cli.ledger;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;

/** Figures and times as the ledger's commands print them. */
final class Amounts {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

  private Amounts() {}

  static String jobs(int count) {
    return count + (count == 1 ? " job" : " jobs");
  }

  static String energy(double kwh) {
    return rounded(kwh) + " kWh";
  }

  static String emissions(OptionalDouble grams) {
    if (grams.isEmpty()) {
      return "unknown";
    }
    return grams.getAsDouble() < 1000
        ? rounded(grams.getAsDouble()) + " g CO2e"
        : rounded(grams.getAsDouble() / 1000) + " kg CO2e";
  }

  /** In the caller's time zone, as Slurm shows times. */
  static String time(long seconds) {
    return TIME.format(Instant.ofEpochSecond(seconds).atZone(ZoneId.systemDefault()));
  }

  static String bar(double share) {
    return "#".repeat((int) Math.round(40 * Math.clamp(share, 0, 1)));
  }

  static Fields mix(Map<String, Double> mix) {
    Fields fuels = Json.object();
    mix.forEach((fuel, percent) -> fuels.put(fuel, percent, 3));
    return fuels;
  }

  /** Three figures, and all that stand before the point. */
  private static String rounded(double number) {
    return number >= 100
        ? Long.toString(Math.round(number))
        : new BigDecimal(number).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
