package jobstats.energy.footprint;

import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.config.Decimal;
import jobstats.core.config.Setting;

/** The kinds of amount in a model, each with the units that it may be written in. */
enum Unit {
  /** In bytes. A bare number could be any unit, so only 0 may be one. */
  SIZE(
      "a size such as 150kB or 80GB",
      "b=1 kb=1e3 mb=1e6 gb=1e9 tb=1e12 kib=1024 mib=1048576 gib=1073741824 tib=1099511627776"),
  WATTS("a power such as 400W", "=1 w=1 kw=1e3"),
  KILOGRAMS("a mass such as 150kg", "=1 g=1e-3 kg=1 t=1e3"),
  INTENSITY("an intensity such as 85 or 85 g/kWh", "=1 g/kwh=1 gco2e/kwh=1 kg/kwh=1e3 kg/mwh=1"),
  GPUS("a number of GPUs", "=1 gpu=1 gpus=1");

  private static final double MOST = 1e18;
  private static final Pattern AMOUNT = Pattern.compile("(.{0,60}[\\d.])\\s*([a-z][a-z2/]*)?");

  private final String example;
  private final String factors;

  Unit(String example, String factors) {
    this.example = example;
    this.factors = factors;
  }

  double read(Setting setting, double fallback) {
    if (!setting.isSet()) {
      return fallback;
    }
    Matcher amount = AMOUNT.matcher(setting.text().strip().toLowerCase(Locale.ROOT));
    if (!amount.matches()) {
      throw setting.expected(example);
    }
    double number = Decimal.parse(amount.group(1)).orElseThrow(() -> setting.expected(example));
    String unit = Objects.requireNonNullElse(amount.group(2), "");
    if (number < 0) {
      throw setting.expected("0 or more");
    }
    if (number == 0 && unit.isEmpty()) {
      return 0;
    }
    double factor =
        Arrays.stream(factors.split(" ", -1))
            .filter(entry -> entry.startsWith(unit + "="))
            .mapToDouble(entry -> Double.parseDouble(entry.substring(unit.length() + 1)))
            .findFirst()
            .orElseThrow(() -> setting.expected(example));
    if (number * factor > MOST) {
      throw setting.error("is too large");
    }
    return number * factor;
  }
}
