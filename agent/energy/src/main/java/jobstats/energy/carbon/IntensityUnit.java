package jobstats.energy.carbon;

import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The unit that a heading gives to a carbon intensity, such as {@code kgCO2e/kWh}. */
final class IntensityUnit {
  private static final double POUND = 453.59237;

  private static final Map<String, Double> GRAMS =
      Map.ofEntries(
          Map.entry("mg", 1e-3),
          Map.entry("g", 1.0),
          Map.entry("gram", 1.0),
          Map.entry("kg", 1e3),
          Map.entry("kilogram", 1e3),
          Map.entry("t", 1e6),
          Map.entry("tonne", 1e6),
          Map.entry("lb", POUND),
          Map.entry("pound", POUND));

  private static final Map<String, Double> KWH =
      Map.of("wh", 1e-3, "kwh", 1.0, "mwh", 1e3, "gwh", 1e6, "mj", 1 / 3.6, "gj", 1e3 / 3.6);

  private static final Pattern GAS =
      Pattern.compile("(of )?co(2|₂|²|\\?)[ -]*(eq(uiv(alents?)?)?|e(?![a-z]))?\\.?");
  private static final Pattern RATIO =
      Pattern.compile("([a-z]*) *(?:/| per ) *([a-z]+)|([a-z]+)[ .·]*([kmg]?wh)(?: ?-1|⁻¹)?");
  private static final Pattern MASS =
      Pattern.compile("\\b(mg|kg|t|tons?|tonnes?|lbs?|pounds?|kilograms?)\\b|%|wh\\b");

  private IntensityUnit() {}

  /** The factor to g/kWh: 1 if the heading has no unit, and empty for an unknown one. */
  static OptionalDouble gramsPerKwh(String heading) {
    String plain = GAS.matcher(heading.toLowerCase(Locale.ROOT).replace('_', ' ')).replaceAll(" ");
    for (MatchResult ratio : RATIO.matcher(plain).results().toList()) {
      int first = ratio.group(1) == null ? 3 : 1;
      Double grams = GRAMS.get(ratio.group(first).replaceFirst("s$", ""));
      Double kwh = KWH.get(ratio.group(first + 1));
      if (grams != null || kwh != null) {
        return grams != null && kwh != null
            ? OptionalDouble.of(grams / kwh)
            : OptionalDouble.empty();
      }
    }
    return MASS.matcher(plain).find() ? OptionalDouble.empty() : OptionalDouble.of(1);
  }
}
