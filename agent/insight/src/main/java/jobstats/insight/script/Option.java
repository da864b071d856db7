package jobstats.insight.script;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The options of sbatch that we read or write. */
public enum Option {
  JOB_NAME("-J"),
  PARTITION("-p"),
  QOS("-q"),
  ACCOUNT("-A"),
  CLUSTERS("-M"),
  TIME("-t"),
  TIME_MIN(""),
  NODES("-N"),
  NTASKS("-n"),
  NTASKS_PER_NODE(""),
  CPUS_PER_TASK("-c"),
  CPUS_PER_GPU(""),
  MEM(""),
  MEM_PER_CPU(""),
  MEM_PER_GPU(""),
  GRES(""),
  GPUS("-G"),
  GPUS_PER_NODE(""),
  GPUS_PER_TASK(""),
  EXCLUSIVE(""),
  CONSTRAINT("-C"),
  RESERVATION(""),
  NODELIST("-w"),
  NODEFILE("-F"),
  NTASKS_PER_GPU(""),
  NTASKS_PER_SOCKET(""),
  GPUS_PER_SOCKET(""),
  SOCKETS_PER_NODE(""),
  CORES_PER_SOCKET(""),
  EXTRA_NODE_INFO("-B"),
  MINCPUS(""),
  OVERCOMMIT("-O"),
  TRES_PER_TASK(""),
  SEGMENT(""),
  MAIL_USER("");

  private final String letter;

  Option(String letter) {
    this.letter = letter;
  }

  /** Such as {@code --mem-per-cpu}. */
  public String spelling() {
    return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The option that a word begins with. sbatch takes any start of a name that no other shares. */
  static Optional<Option> in(String word) {
    if (!word.startsWith("--")) {
      return Stream.of(values())
          .filter(option -> !option.letter.isEmpty() && word.startsWith(option.letter))
          .findAny();
    }
    String name = word.split("=", 2)[0].replace("--tasks-per-node", "--ntasks-per-node");
    List<Option> begun =
        Stream.of(values()).filter(option -> option.spelling().startsWith(name)).toList();
    return begun.stream()
        .filter(option -> begun.size() == 1 || option.spelling().equals(name))
        .findAny();
  }

  /** The value among an option's one or two words; empty text for a flag. */
  static String value(List<String> words) {
    String word = words.getFirst();
    if (words.size() > 1) {
      return words.getLast();
    }
    return !word.startsWith("--")
        ? word.substring(2)
        : word.contains("=") ? word.substring(word.indexOf('=') + 1) : "";
  }
}
