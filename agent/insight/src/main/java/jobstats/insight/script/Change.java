package jobstats.insight.script;

import java.util.Optional;

/**
 * An option that gets a new value.
 *
 * @param value empty if the option has to go
 */
public record Change(Option option, Optional<String> value) {
  /** Such as {@code --mem=4G}; empty for one that has to go. */
  public Optional<String> word() {
    return value.map(text -> option.spelling() + "=" + text);
  }

  public Optional<String> line() {
    return word().map(word -> Directive.MARK + " " + word);
  }
}
