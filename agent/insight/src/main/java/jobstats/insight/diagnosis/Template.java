package jobstats.insight.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.config.Setting;

/**
 * A text with placeholders such as <code>{cores}</code>, which are filled in once and never read
 * again.
 */
public final class Template {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{ *+([\\w-]++) *+}");
  private static final int MAX_LENGTH = 4000;

  /** One more than there are values. */
  private final List<String> between = new ArrayList<>();

  private final List<Value> values = new ArrayList<>();

  Template(Setting setting) {
    if (setting.isMapping()) {
      throw setting.error("must be a text. Put quotes round one that starts with {.");
    }
    String text = setting.text().strip();
    if (text.isEmpty() || text.length() > MAX_LENGTH) {
      throw setting.error("must have from 1 to " + MAX_LENGTH + " characters");
    }
    int from = 0;
    for (Matcher placeholder = PLACEHOLDER.matcher(text);
        placeholder.find();
        from = placeholder.end()) {
      between.add(oneLine(text.substring(from, placeholder.start())));
      values.add(Value.named(placeholder.group(1), setting));
    }
    between.add(oneLine(text.substring(from)));
  }

  /** Grows with what the text asks of Slurm for this job. */
  double demand(Facts facts) {
    return values.stream().mapToDouble(facts::number).filter(Double::isFinite).sum();
  }

  Stream<Aspect> aspects() {
    return values.stream().flatMap(value -> value.aspect().stream());
  }

  /** Empty if it needs an unknown value, as such a line or link would not work. */
  public Optional<String> fillIfKnown(Facts facts, UnaryOperator<String> escape) {
    return values.stream().allMatch(value -> facts.text(value).isPresent())
        ? Optional.of(fill(facts, escape))
        : Optional.empty();
  }

  public String fill(Facts facts, UnaryOperator<String> escape) {
    StringBuilder text = new StringBuilder(between.getFirst());
    for (int i = 0; i < values.size(); i++) {
      text.append(escape.apply(facts.text(values.get(i)).orElse("unknown")))
          .append(between.get(i + 1));
    }
    return text.toString();
  }

  private static String oneLine(String text) {
    return text.replaceAll("\\s+", " ");
  }
}
