package jobstats.insight.script;

import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The options of sbatch that we read or write, each with its letter and its variable. */
public enum Option {
  JOB_NAME("J", "SBATCH_JOB_NAME"),
  PARTITION("p", "SBATCH_PARTITION"),
  QOS("q", "SBATCH_QOS"),
  ACCOUNT("A", "SBATCH_ACCOUNT"),
  CLUSTERS("M", "SLURM_CLUSTERS", "SBATCH_CLUSTERS"),
  TIME("t", "SBATCH_TIMELIMIT"),
  TIME_MIN(""),
  BEGIN("b"),
  DEADLINE(""),
  SIGNAL("", "SBATCH_SIGNAL"),
  NODES("N"),
  NTASKS("n"),
  NTASKS_PER_NODE(""),
  NTASKS_PER_CORE(""),
  THREADS_PER_CORE("", "SBATCH_THREADS_PER_CORE"),
  HINT("", "SBATCH_HINT", "SLURM_HINT"),
  CPUS_PER_TASK("c"),
  CPUS_PER_GPU("", "SBATCH_CPUS_PER_GPU"),
  MEM("", "SBATCH_MEM_PER_NODE"),
  MEM_PER_CPU("", "SBATCH_MEM_PER_CPU"),
  MEM_PER_GPU("", "SBATCH_MEM_PER_GPU"),
  GRES("", "SBATCH_GRES"),
  GPUS("G", "SBATCH_GPUS"),
  GPUS_PER_NODE("", "SBATCH_GPUS_PER_NODE"),
  GPUS_PER_TASK("", "SBATCH_GPUS_PER_TASK"),
  EXCLUSIVE("", "SBATCH_EXCLUSIVE"),
  CONSTRAINT("C", "SBATCH_CONSTRAINT"),
  RESERVATION("", "SBATCH_RESERVATION"),
  NODELIST("w"),
  EXCLUDE("x"),
  NODEFILE("F"),
  NTASKS_PER_GPU(""),
  NTASKS_PER_TRES(""),
  NTASKS_PER_SOCKET(""),
  GPUS_PER_SOCKET("", "SBATCH_GPUS_PER_SOCKET"),
  SOCKETS_PER_NODE(""),
  CORES_PER_SOCKET(""),
  EXTRA_NODE_INFO("B"),
  MINCPUS(""),
  OVERCOMMIT("", "SBATCH_OVERCOMMIT"),
  CORE_SPEC("S", "SBATCH_CORE_SPEC"),
  THREAD_SPEC("", "SBATCH_THREAD_SPEC"),
  SPREAD_JOB("", "SBATCH_SPREAD_JOB"),
  TRES_PER_TASK("", "SBATCH_TRES_PER_TASK"),
  SEGMENT("", "SBATCH_SEGMENT_SIZE"),
  IGNORE_PBS("", "SBATCH_IGNORE_PBS"),
  MAIL_USER("");

  private static final NavigableMap<String, Option> BY_NAME = new TreeMap<>();

  static {
    for (Option option : values()) {
      BY_NAME.put(option.spelling(), option);
      BY_NAME.put("-" + option.letter, option);
    }
    BY_NAME.put("--tasks-per-node", NTASKS_PER_NODE);
  }

  private final String letter;
  private final String variables;

  /** Of two variables, the first wins. */
  Option(String letter, String... variables) {
    this.letter = letter;
    this.variables = String.join(" ", variables);
  }

  /** Such as {@code --mem-per-cpu}. */
  public String spelling() {
    return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The variable among these that sets it. */
  Optional<String> variableIn(Map<String, String> environment) {
    boolean flag = this == OVERCOMMIT || this == SPREAD_JOB || this == IGNORE_PBS;
    return Stream.of(variables.split(" ", -1))
        .filter(environment::containsKey)
        .filter(name -> !flag || environment.getOrDefault(name, "").matches("(?i)|yes|0*+[1-9].*"))
        .findFirst();
  }

  /** The option that a word sets. sbatch takes any start of a name that no other shares. */
  static Optional<Option> in(String word) {
    if (!word.startsWith("--")) {
      int at = SbatchWords.afterFlags(word);
      return at < word.length() && word.startsWith("-")
          ? Optional.ofNullable(BY_NAME.get("-" + word.charAt(at)))
          : Optional.empty();
    }
    String name = word.contains("=") ? word.substring(0, word.indexOf('=')) : word;
    Collection<Option> begun = BY_NAME.subMap(name, name + Character.MAX_VALUE).values();
    // --extra is an option of its own, and no start of --extra-node-info.
    return Optional.ofNullable(BY_NAME.get(name))
        .or(
            () ->
                begun.stream().findAny().filter(_ -> begun.size() == 1 && !name.equals("--extra")));
  }

  /** The values that these options leave, each of one or two words. The last one counts. */
  static Map<Option, String> setBy(List<List<String>> options) {
    Map<Option, String> values = new EnumMap<>(Option.class);
    for (List<String> words : options) {
      String word = words.getFirst();
      in(word).ifPresent(option -> values.put(option, value(words)));
      if (word.lastIndexOf('O', SbatchWords.afterFlags(word) - 1) > 0) {
        values.put(OVERCOMMIT, "");
      }
    }
    return values;
  }

  /** The value among an option's one or two words; empty text for a flag. */
  static String value(List<String> words) {
    String word = words.getFirst();
    if (words.size() > 1) {
      return words.getLast();
    }
    return !word.startsWith("--")
        ? word.substring(Math.min(word.length(), SbatchWords.afterFlags(word) + 1))
        : word.contains("=") ? word.substring(word.indexOf('=') + 1) : "";
  }
}
