package jobstats.insight.diagnosis;

import java.util.List;
import jobstats.core.config.Setting;

/** When a rule applies. No test of an unknown value holds. */
sealed interface Condition {
  Condition ALWAYS = new All(List.of());

  boolean holds(Facts facts);

  record All(List<Condition> parts) implements Condition {
    @Override
    public boolean holds(Facts facts) {
      return parts.stream().allMatch(part -> part.holds(facts));
    }
  }

  record Any(List<Condition> parts) implements Condition {
    @Override
    public boolean holds(Facts facts) {
      return parts.stream().anyMatch(part -> part.holds(facts));
    }
  }

  record OfNumber(Value value, Operator operator, double number) implements Condition {
    @Override
    public boolean holds(Facts facts) {
      double known = facts.number(value);
      return !Double.isNaN(known) && operator.holds(known, number);
    }
  }

  record OfText(Value value, Operator operator, List<String> texts) implements Condition {
    @Override
    public boolean holds(Facts facts) {
      return facts.text(value).filter(known -> operator.holds(known, texts)).isPresent();
    }
  }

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
    return all.isWritten() ? new All(parts(all)) : new Any(parts(any));
  }

  private static List<Condition> parts(Setting list) {
    if (list.items().isEmpty()) {
      throw list.error("has no tests");
    }
    return list.items().stream().map(Condition::of).toList();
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
      return new OfNumber(value, operator, operand.number(0, 1e15));
    }
    if (operand.items().isEmpty()) {
      throw operand.error("is missing");
    }
    return new OfText(value, operator, operand.items().stream().map(value::operand).toList());
  }
}
