package jobstats.insight.diagnosis;

import java.util.List;
import jobstats.core.config.Setting;

/** When a rule applies. No test of an unknown value holds. */
interface Condition {
  boolean holds(Facts facts);

  static Condition of(Setting setting) {
    if (!setting.isMapping()) {
      throw setting.error(
          "must be `all:` or `any:` with a list, or a test such as {value: cores, operator: above,"
              + " number: 1}");
    }
    setting.withKeys("all", "any", "value", "operator", "number", "text");
    Setting all = setting.get("all");
    Setting any = setting.get("any");
    if (!all.isWritten() && !any.isWritten()) {
      return test(setting);
    }
    if (setting.entries().size() > 1) {
      throw setting.error("must have `all` or `any` alone. Put the rest into its list.");
    }
    Setting list = all.isWritten() ? all : any;
    if (list.items().isEmpty()) {
      throw list.error("has no tests");
    }
    List<Condition> parts = list.items().stream().map(Condition::of).toList();
    // The first true test decides `any`, and the first false one `all`.
    boolean decisive = any.isWritten();
    return facts -> {
      for (Condition part : parts) {
        if (part.holds(facts) == decisive) {
          return decisive;
        }
      }
      return !decisive;
    };
  }

  private static Condition test(Setting setting) {
    Value value = Value.named(setting.get("value").text(), setting.get("value"));
    Operator operator = Operator.of(setting.get("operator"), value);
    String key = value.isNumber() ? "number" : "text";
    Setting other = setting.get(value.isNumber() ? "text" : "number");
    if (other.isWritten()) {
      throw other.error("does not fit " + value.key() + ". Use `" + key + "`.");
    }
    Setting operand = setting.get(key);
    if (value.isNumber()) {
      double number = operand.number(0, 1e15);
      return facts ->
          !Double.isNaN(facts.number(value)) && operator.holds(facts.number(value), number);
    }
    if (operand.items().isEmpty()) {
      throw operand.error("is missing");
    }
    List<String> texts = operand.items().stream().map(value::operand).toList();
    return facts -> facts.text(value).filter(known -> operator.holds(known, texts)).isPresent();
  }
}
