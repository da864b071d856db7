package jobstats.insight.diagnosis;

import java.util.List;
import java.util.Locale;
import jobstats.core.config.Setting;

/** How a value is compared. Each has a word, as YAML gives some of the signs a meaning. */
enum Operator {
  IS("=="),
  IS_NOT("!="),
  BELOW("<"),
  AT_MOST("<="),
  ABOVE(">"),
  AT_LEAST(">="),
  STARTS_WITH("starts_with");

  private final String sign;

  Operator(String sign) {
    this.sign = sign;
  }

  static Operator of(Setting setting, Value value) {
    List<Operator> fitting =
        value.isNumber()
            ? List.of(IS, IS_NOT, BELOW, AT_MOST, ABOVE, AT_LEAST)
            : List.of(IS, IS_NOT, STARTS_WITH);
    List<String> words =
        fitting.stream().map(operator -> operator.name().toLowerCase(Locale.ROOT)).toList();
    return fitting.stream()
        .filter(operator -> operator.sign.equals(setting.text().strip()))
        .findFirst()
        .orElseGet(() -> fitting.get(words.indexOf(setting.choice(words))));
  }

  boolean holds(double value, double number) {
    return switch (this) {
      case IS -> value == number;
      case IS_NOT -> value != number;
      case BELOW -> value < number;
      case AT_MOST -> value <= number;
      case ABOVE -> value > number;
      case AT_LEAST -> value >= number;
      case STARTS_WITH -> false;
    };
  }

  /** Of several texts, any may match; under {@link #IS_NOT}, none may. */
  boolean holds(String value, List<String> texts) {
    return this == STARTS_WITH
        ? texts.stream().anyMatch(value::startsWith)
        : texts.contains(value) == (this == IS);
  }
}
