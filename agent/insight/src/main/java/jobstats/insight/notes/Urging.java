package jobstats.insight.notes;

import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The words in which a rule's message urges a change. A rule sees one run, and advice sees all, so
 * where the two differ the words have to go.
 */
final class Urging {
  private static final Pattern MORE = Pattern.compile("(?i)\\bask(?:ing)? for more\\b");
  private static final Pattern LESS =
      Pattern.compile(
          "(?i)\\bask(?:ing)? for (?:less|fewer|one)\\b|\\ba (?:lower limit|smaller GPU)\\b");

  private static final Pattern SENTENCE_END = Pattern.compile("(?<=\\.) (?=\\p{Lu})");

  private Urging() {}

  /** The message without what urges another {@code direction}: above 0 for more, below for less. */
  static String onlyTowards(int direction, String message) {
    Predicate<String> wrong =
        words ->
            (direction <= 0 && MORE.matcher(words).find())
                || (direction >= 0 && LESS.matcher(words).find());
    return SENTENCE_END
        .splitAsStream(message)
        .map(sentence -> wrong.test(sentence) ? otherChoices(sentence, wrong) : sentence)
        .filter(sentence -> !sentence.isEmpty())
        .collect(Collectors.joining(" "));
  }

  /** The message, without a call for one core if the advice is more {@code cores} than that. */
  static String within(int cores, String message) {
    return cores > 1 ? message.replace("sk for one core", "sk for fewer cores") : message;
  }

  /** "Use them all, or ask for fewer." keeps "Use them all." */
  private static String otherChoices(String sentence, Predicate<String> wrong) {
    String rest =
        Stream.of(sentence.replaceFirst("\\.$", "").split(", or ", -1))
            .filter(wrong.negate())
            .collect(Collectors.joining(", or "));
    return rest.isEmpty()
        ? ""
        : rest.substring(0, 1).toUpperCase(Locale.ROOT) + rest.substring(1) + ".";
  }
}
