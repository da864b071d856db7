package jobstats.insight.diagnosis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import jobstats.core.config.Config;
import jobstats.core.config.Setting;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Spelling;
import jobstats.core.file.TextFile;

/**
 * The built-in rules, as the site's {@code notes} section changes them, and then the site's own.
 */
public final class Rules {
  private static final int MAX_RULES = 500;
  private static final String KEYS = "enabled group severity when waste message advise paste link";

  private static final Map<String, Setting> BUILT_IN_SETTINGS =
      YamlFile.parse(TextFile.resource(Rules.class, "rules.yaml"), "the built-in rules").entries();
  private static final Rules BUILT_IN = changedBy(Map.of());

  private final List<Rule> rules;
  private final List<Rule> ofWaste;

  private Rules(List<Rule> rules) {
    this.rules = rules;
    this.ofWaste = ofWaste(rules);
  }

  /** The site's rules; a {@link Failure} with the file and line if one is broken. */
  public static Rules of(Config config) {
    Setting section = config.root().get("notes");
    if (section.entries().size() > MAX_RULES) {
      throw section.error("has more than " + MAX_RULES + " rules");
    }
    return section.entries().isEmpty() ? BUILT_IN : changedBy(section.entries());
  }

  /** The same, but an administrator's slip must not cost every user their report. */
  public static Rules orBuiltIn(Config config, Log log) {
    try {
      return of(config);
    } catch (Failure e) {
      log.warn(Failure.reason(e) + "\nGiving the built-in notes only.");
      return builtIn();
    }
  }

  public static Rules builtIn() {
    return BUILT_IN;
  }

  List<Rule> applying(Facts facts) {
    return applying(rules, facts);
  }

  /** The main cause among those that the applying rules name. */
  Waste waste(Facts facts) {
    return applying(ofWaste, facts).stream()
        .map(Rule::waste)
        .filter(waste -> waste != Waste.NONE)
        .min(Comparator.naturalOrder())
        .orElse(Waste.NONE);
  }

  /** Usage asks every job for its waste, so only the rules that name one or can silence those. */
  private static List<Rule> ofWaste(List<Rule> rules) {
    Set<String> groups = new HashSet<>();
    List<Rule> needed = new ArrayList<>();
    for (Rule rule : rules.reversed()) {
      if (rule.waste() != Waste.NONE || !Collections.disjoint(rule.groups(), groups)) {
        rule.groups().stream().findFirst().ifPresent(groups::add);
        needed.addFirst(rule);
      }
    }
    return needed;
  }

  private static List<Rule> applying(List<Rule> rules, Facts facts) {
    Set<String> groups = new HashSet<>();
    List<Rule> applying = new ArrayList<>();
    for (Rule rule : rules) {
      if ((rule.groups().isEmpty() || !groups.contains(rule.groups().getFirst()))
          && rule.when().holds(facts)) {
        groups.addAll(rule.groups());
        applying.add(rule);
      }
    }
    return applying;
  }

  private static Rules changedBy(Map<String, Setting> changes) {
    Map<String, Setting> all = new LinkedHashMap<>(BUILT_IN_SETTINGS);
    Set<String> seen = new HashSet<>();
    for (Map.Entry<String, Setting> change : changes.entrySet()) {
      String name = change.getKey().strip().toLowerCase(Locale.ROOT).replace('-', '_');
      Setting setting = change.getValue().withKeys(KEYS.split(" ", -1));
      if (!seen.add(name)) {
        throw setting.error("is set twice. Remove one.");
      }
      if (!BUILT_IN_SETTINGS.containsKey(name) && !setting.get("message").isWritten()) {
        String hint = Spelling.hint(name, BUILT_IN_SETTINGS.keySet());
        throw setting.error("has no message, and is no built-in rule. " + hint);
      }
      all.put(name, setting);
    }
    List<Rule> rules = new ArrayList<>();
    all.forEach(
        (name, setting) ->
            rules.add(Rule.of(name, setting, BUILT_IN_SETTINGS.getOrDefault(name, setting))));
    rules.removeIf(rule -> !Objects.requireNonNull(all.get(rule.name())).get("enabled").flag(true));
    return new Rules(rules);
  }
}
