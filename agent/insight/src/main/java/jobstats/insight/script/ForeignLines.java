package jobstats.insight.script;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The #BSUB or #PBS lines of a script, which sbatch applies after its own.
 *
 * @param values by the options that they stand for. A layout keeps its own spelling, such as {@code
 *     1:ppn=8}, as advice leaves it alone.
 */
record ForeignLines(String mark, Map<Option, String> values) {
  private static final Map<Character, Option> BSUB =
      Map.of(
          'J', Option.JOB_NAME,
          'm', Option.NODELIST,
          'M', Option.MEM_PER_CPU,
          'n', Option.NTASKS,
          'q', Option.PARTITION,
          'W', Option.TIME,
          'x', Option.EXCLUSIVE);
  private static final Map<Character, Option> PBS =
      Map.of(
          'a', Option.BEGIN,
          'A', Option.ACCOUNT,
          'M', Option.MAIL_USER,
          'N', Option.JOB_NAME,
          'q', Option.PARTITION);
  private static final Map<String, Option> RESOURCES =
      Map.of(
          "walltime", Option.TIME,
          "cput", Option.TIME,
          "pcput", Option.TIME,
          "mem", Option.MEM,
          "nodes", Option.NODES,
          "select", Option.NODES,
          "ncpus", Option.MINCPUS,
          "mpiprocs", Option.NTASKS_PER_NODE,
          "proc", Option.CONSTRAINT);

  /** sbatch finds a name anywhere in the list. Some values end at a colon, the rest at a comma. */
  private static final Pattern RESOURCE =
      Pattern.compile(
          "(?i:select|ncpus|mpiprocs)=[^:]*+|(?i:naccelerators=[^,]*+|accelerator=true)"
              + "|(?:walltime|p?cput|p?v?mem|nodes|proc|arch|file|host|nice|opsys|other|software)=[^,]*+");

  /** If a script has #BSUB lines, sbatch ignores its #PBS lines. */
  static Optional<ForeignLines> of(BatchScript script) {
    return script
        .foreignWords("#BSUB")
        .map(ForeignLines::bsub)
        .or(() -> script.foreignWords("#PBS").map(ForeignLines::pbs));
  }

  private static ForeignLines bsub(List<Word> words) {
    Map<Option, String> values = new EnumMap<>(Option.class);
    read(words, "x", (letter, value) -> put(values, BSUB.get(letter), value));
    values.computeIfPresent(
        Option.MEM_PER_CPU, (_, size) -> size.matches("\\d+") ? size + "K" : size);
    return new ForeignLines("#BSUB", values);
  }

  private static ForeignLines pbs(List<Word> words) {
    Map<Option, String> values = new EnumMap<>(Option.class);
    read(
        words,
        "hIVz",
        (letter, value) -> {
          put(values, PBS.get(letter), value);
          if (letter == 'l') {
            RESOURCE.matcher(value).results().forEach(found -> resource(values, found.group()));
          }
        });
    return new ForeignLines("#PBS", values);
  }

  private static void resource(Map<Option, String> values, String setting) {
    int equals = setting.indexOf('=');
    String name = setting.substring(0, equals).toLowerCase(Locale.ROOT);
    Option option = name.contains("accelerator") ? Option.GRES : RESOURCES.get(name);
    put(values, option, setting.substring(equals + 1));
  }

  private static void put(Map<Option, String> values, @Nullable Option option, String value) {
    if (option != null) {
      values.put(option, value);
    }
  }

  /** Hands on each letter with its value. Only {@code flags} have none. */
  private static void read(List<Word> words, String flags, BiConsumer<Character, String> each) {
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i).text();
      int at = word.startsWith("-") ? 1 : word.length();
      while (at < word.length() && flags.indexOf(word.charAt(at)) >= 0) {
        each.accept(word.charAt(at++), "");
      }
      if (at + 1 < word.length()) {
        each.accept(word.charAt(at), word.substring(at + 1));
      } else if (at < word.length() && i + 1 < words.size()) {
        each.accept(word.charAt(at), words.get(++i).text());
      }
    }
  }
}
