package jobstats.insight.script;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.job.SlurmAmount;
import jobstats.core.job.Submission;

/**
 * How a job asks for what it gets.
 *
 * @param typed the options that were on the command line, where a script's lines cannot beat them
 * @param whole whether these are all its options, which takes its script
 */
public record Request(Map<Option, String> values, Set<Option> typed, boolean whole) {
  public static final Request UNKNOWN = new Request(Map.of(), Set.of(), false);

  public static final List<Option> MEMORY =
      List.of(Option.MEM, Option.MEM_PER_CPU, Option.MEM_PER_GPU);
  public static final List<Option> GPUS =
      List.of(Option.GPUS, Option.GPUS_PER_TASK, Option.GPUS_PER_NODE, Option.GRES);

  private static final List<Option> LAYOUT =
      List.of(
          Option.NODEFILE,
          Option.NTASKS_PER_GPU,
          Option.NTASKS_PER_SOCKET,
          Option.GPUS_PER_SOCKET,
          Option.SOCKETS_PER_NODE,
          Option.CORES_PER_SOCKET,
          Option.EXTRA_NODE_INFO,
          Option.MINCPUS,
          Option.OVERCOMMIT,
          Option.TRES_PER_TASK,
          Option.SEGMENT);

  public static Request of(BatchScript script) {
    return new Request(values(script.directives().options()), Set.of(), true);
  }

  /** From the command, and from the script if it had one. */
  public static Request of(Submission submission, Supplier<Optional<BatchScript>> script) {
    List<String> words = words(submission);
    int wrap = (int) words.stream().takeWhile(word -> !word.matches("(?s)--wrap(=.*)?")).count();
    List<List<String>> options = new ArrayList<>(SbatchWords.of(words.subList(0, wrap)).options());
    // The quotes are lost, so only the plainest words after a --wrap can be told from its
    // command's.
    words.stream()
        .skip(wrap)
        .filter(word -> word.matches("--[a-z-]+=\\S+|--exclusive"))
        .forEach(word -> options.add(List.of(word)));
    Map<Option, String> typed = values(options);
    boolean scriptless =
        wrap < words.size() || List.of("srun", "salloc").contains(submission.program());
    Optional<BatchScript> read = scriptless ? Optional.empty() : script.get();
    Map<Option, String> all = new EnumMap<>(Option.class);
    read.ifPresent(lines -> all.putAll(of(lines).values()));
    if (MEMORY.stream().anyMatch(typed::containsKey)) {
      MEMORY.forEach(all::remove);
    }
    all.putAll(typed);
    return new Request(all, typed.keySet(), scriptless || read.isPresent());
  }

  /** The file that sbatch was given, as it was typed. */
  public static Optional<String> scriptFile(Submission submission) {
    return SbatchWords.of(words(submission)).script().stream().findFirst();
  }

  public boolean has(Option option) {
    return values.containsKey(option);
  }

  public Optional<String> value(Option option) {
    return Optional.ofNullable(values.get(option));
  }

  /** A whole number above 0; empty for a range. */
  public OptionalInt count(Option option) {
    return value(option).filter(text -> text.matches("0*[1-9]\\d{0,6}")).stream()
        .mapToInt(Integer::parseInt)
        .findAny();
  }

  public Optional<GpuAsk> gpus(Option option) {
    return value(option).flatMap(text -> GpuAsk.of(option, text));
  }

  /** The option by which it asks for memory, or would. */
  public Option memoryOption() {
    return MEMORY.stream().filter(this::has).findFirst().orElse(Option.MEM);
  }

  /** The bytes that stand there; empty if it asks for none, or by 0 for all. */
  public OptionalDouble memory() {
    return SlurmAmount.bytes(value(memoryOption()).orElse(""), SlurmAmount.MEBIBYTE);
  }

  /** {@code --exclusive=user} keeps others away, but takes no more of the node. */
  public boolean takesWholeNodes() {
    return value(Option.EXCLUSIVE).filter(String::isEmpty).isPresent();
  }

  /** Whether it chooses its nodes, so that another partition or GPU may have none for it. */
  public boolean isPinned() {
    return Stream.of(Option.CONSTRAINT, Option.RESERVATION, Option.NODELIST, Option.NODEFILE)
        .anyMatch(this::has);
  }

  /** An option that lays out cores, nodes or GPUs in a way that advice does not support. */
  public Optional<Option> unsupportedOption() {
    return Stream.concat(
            LAYOUT.stream().filter(this::has),
            GPUS.stream()
                .filter(
                    option ->
                        has(option)
                            && gpus(option).isEmpty()
                            && (option != Option.GRES || value(option).orElse("").contains("gpu"))))
        .findFirst();
  }

  /** This, with an option that is known from elsewhere. */
  public Request with(Option option, String value) {
    Map<Option, String> all = new HashMap<>(values);
    all.put(option, value);
    return new Request(all, typed, whole);
  }

  private static List<String> words(Submission submission) {
    return Stream.of(submission.line().split("\\s+", -1)).skip(1).toList();
  }

  private static Map<Option, String> values(List<List<String>> options) {
    Map<Option, String> values = new EnumMap<>(Option.class);
    options.forEach(
        words ->
            Option.in(words.getFirst())
                .ifPresent(option -> values.put(option, Option.value(words))));
    return values;
  }

  /** Whether it gives {@code --mem}, so that its memory does not follow its cores or GPUs. */
  public boolean hasMemoryPerNode() {
    return memoryOption() == Option.MEM && memory().isPresent();
  }
}
