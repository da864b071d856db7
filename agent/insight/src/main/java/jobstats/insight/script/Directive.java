package jobstats.insight.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One option of the #SBATCH lines: a word, or two if its value stands apart. */
record Directive(Word first, Word last) {
  static final String MARK = "#SBATCH";

  /** sbatch joins the words of all lines, so a value can stand on the next. */
  static List<Directive> among(List<Word> words) {
    List<Directive> directives = new ArrayList<>();
    for (int at = 0; at < words.size(); at++) {
      Word word = words.get(at);
      if (SbatchWords.isOption(word.text())) {
        boolean two =
            at + 1 < words.size() && SbatchWords.takesNext(word.text(), words.get(at + 1).text());
        directives.add(new Directive(word, two ? words.get(++at) : word));
      }
    }
    return directives;
  }

  List<String> words() {
    return first.equals(last) ? List.of(first.text()) : List.of(first.text(), last.text());
  }

  Optional<Option> option() {
    return Option.in(first.text());
  }

  /** What its last word becomes with another value. */
  String lastWordWith(String value) {
    String text = last.text();
    return text.substring(0, text.length() - Option.value(words()).length()) + value;
  }
}
