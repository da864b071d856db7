package jobstats.insight.script;

import java.time.Duration;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.job.SlurmAmount;
import jobstats.core.job.Submission;

/**
 * How a job asks for what it gets.
 *
 * @param typed the options that were on the command line, where a script's lines cannot beat them
 * @param overriders for each option that an #SBATCH line cannot change, what sets it: {@code #PBS},
 *     {@code #BSUB} or a variable
 * @param whole whether these are all its options, which takes its script
 * @param submitted whether it is that of a job, and not of a script that may have changed since
 */
public record Request(
    Map<Option, String> values,
    Set<Option> typed,
    Map<Option, String> overriders,
    boolean whole,
    boolean submitted) {
  public static final Request UNKNOWN = new Request(Map.of(), Set.of(), Map.of(), false, true);

  public static final List<Option> MEMORY =
      List.of(Option.MEM, Option.MEM_PER_CPU, Option.MEM_PER_GPU);
  public static final List<Option> GPUS =
      List.of(Option.GPUS, Option.GPUS_PER_TASK, Option.GPUS_PER_NODE, Option.GRES);

  /** The options from which nodes, tasks, cores and GPUs can be counted. */
  public static final List<Option> LAYOUT =
      Stream.concat(
              GPUS.stream(),
              Stream.of(
                  Option.NODES,
                  Option.NTASKS,
                  Option.NTASKS_PER_NODE,
                  Option.CPUS_PER_TASK,
                  Option.CPUS_PER_GPU,
                  Option.EXCLUSIVE))
          .toList();

  private static final List<Option> UNSUPPORTED =
      List.of(
          Option.NODEFILE,
          Option.NTASKS_PER_GPU,
          Option.NTASKS_PER_TRES,
          Option.NTASKS_PER_SOCKET,
          Option.GPUS_PER_SOCKET,
          Option.SOCKETS_PER_NODE,
          Option.CORES_PER_SOCKET,
          Option.EXTRA_NODE_INFO,
          Option.MINCPUS,
          Option.OVERCOMMIT,
          Option.CORE_SPEC,
          Option.THREAD_SPEC,
          Option.SPREAD_JOB,
          Option.TRES_PER_TASK,
          Option.SEGMENT);

  /** Of each set, sbatch drops what a variable gives if the script gives another. */
  private static final List<List<Option>> RIVALS =
      List.of(
          MEMORY,
          List.of(Option.CPUS_PER_TASK, Option.CPUS_PER_GPU),
          List.of(Option.HINT, Option.THREADS_PER_CORE));

  private static final Pattern COUNT = Pattern.compile("\\+?0*+([1-9]\\d{0,6})(?:-\\1)?");
  private static final Pattern SIGNAL_LEAD = Pattern.compile("@\\+?(\\d{1,9})$");
  private static final Pattern ONE_THREAD = Pattern.compile("(?i)nomultithread|_bound");

  /** How long before the limit a --signal comes by default, and how much too early it can be. */
  private static final long SIGNAL_SECONDS = 60;

  public static Request of(BatchScript script) {
    return of(script, Map.of());
  }

  /** What the script asks for when it is submitted with these variables. */
  public static Request of(BatchScript script, Map<String, String> environment) {
    return of(script, environment, List.of());
  }

  /** In sbatch's order: #SBATCH lines, #BSUB or #PBS lines, variables, and the command line. */
  public static Request of(
      BatchScript script, Map<String, String> environment, List<List<String>> commandLine) {
    Map<Option, String> typed = Option.setBy(commandLine);
    Map<Option, String> all = Option.setBy(script.directives().options());
    Map<Option, String> overriders = new EnumMap<>(Option.class);
    if (!typed.containsKey(Option.IGNORE_PBS)
        && !all.containsKey(Option.IGNORE_PBS)
        && Option.IGNORE_PBS.variableIn(environment).isEmpty()) {
      ForeignLines.of(script)
          .ifPresent(
              lines -> {
                all.putAll(lines.values());
                lines.values().keySet().forEach(option -> overriders.put(option, lines.mark()));
              });
    }
    Set<Option> written = Set.copyOf(all.keySet());
    for (Option option : Option.values()) {
      Optional<String> variable = option.variableIn(environment);
      if (variable.isPresent() && !hasRival(option, written)) {
        all.put(option, environment.getOrDefault(variable.get(), ""));
        overriders.put(option, variable.get());
      }
    }
    if (MEMORY.stream().anyMatch(typed::containsKey)) {
      MEMORY.forEach(all::remove);
    }
    all.putAll(typed);
    overriders.keySet().removeIf(option -> typed.containsKey(option) || !all.containsKey(option));
    return new Request(all, typed.keySet(), overriders, true, false);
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
    boolean scriptless =
        wrap < words.size() || List.of("srun", "salloc").contains(submission.program());
    Optional<BatchScript> read = scriptless ? Optional.empty() : script.get();
    Request all = of(read.orElse(new BatchScript("")), Map.of(), options);
    return new Request(all.values, all.typed, all.overriders, scriptless || read.isPresent(), true);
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

  /** A whole number above 0; empty for a range such as {@code 2-4}. */
  public OptionalInt count(Option option) {
    return value(option).map(COUNT::matcher).filter(Matcher::matches).stream()
        .mapToInt(count -> Integer.parseInt(count.group(1)))
        .findAny();
  }

  public Optional<GpuAsk> gpus(Option option) {
    return value(option).flatMap(text -> GpuAsk.of(option, text));
  }

  /** The option by which it asks for memory, or would. */
  public Option memoryOption() {
    return MEMORY.stream().filter(this::has).findFirst().orElse(Option.MEM);
  }

  /** The bytes that stand there, in whole MiB; empty if it asks for none, or by 0 for all. */
  public OptionalDouble memory() {
    String size = value(memoryOption()).orElse("");
    return SlurmAmount.bytes(size.startsWith("+") ? size.substring(1) : size, SlurmAmount.MEBIBYTE)
        .stream()
        .map(bytes -> Math.ceil(bytes / SlurmAmount.MEBIBYTE) * SlurmAmount.MEBIBYTE)
        .findAny();
  }

  /** Its {@code --time}; empty if it has none, or asks for no limit. */
  public Optional<Duration> timeLimit() {
    return value(Option.TIME).flatMap(BatchScript::timeLimit);
  }

  /** {@code --exclusive=user} keeps others away, but takes no more of the node. */
  public boolean takesWholeNodes() {
    return value(Option.EXCLUSIVE)
        .filter(how -> how.matches("(?i)|exclusive|allocation|topo"))
        .isPresent();
  }

  /** The most seconds by which its {@code --signal} can come before the time limit. */
  public long signalLead() {
    long lead =
        value(Option.SIGNAL)
            .map(SIGNAL_LEAD::matcher)
            .map(at -> at.find() ? Long.parseLong(at.group(1)) : SIGNAL_SECONDS)
            .orElse(0L);
    return lead == 0 ? 0 : lead + SIGNAL_SECONDS;
  }

  /** The {@code --hint}, unless another option makes sbatch ignore it. */
  public String hint() {
    return Stream.of(Option.THREADS_PER_CORE, Option.NTASKS_PER_CORE, Option.EXTRA_NODE_INFO)
            .anyMatch(this::has)
        ? ""
        : value(Option.HINT).orElse("");
  }

  /** How many threads of each core it uses; empty for all. */
  public OptionalInt threadsPerCore() {
    return ONE_THREAD.matcher(hint()).find() ? OptionalInt.of(1) : count(Option.THREADS_PER_CORE);
  }

  /** What sets one of these so that no #SBATCH line can, such as {@code the #PBS lines}. */
  public Optional<String> overrider(List<Option> options) {
    return options.stream()
        .flatMap(option -> Optional.ofNullable(overriders.get(option)).stream())
        .map(
            source ->
                source.startsWith("#") ? "the " + source + " lines" : "the variable " + source)
        .findFirst();
  }

  /** Whether it chooses its nodes, so that another partition or GPU may have none for it. */
  public boolean isPinned() {
    return Stream.of(Option.CONSTRAINT, Option.RESERVATION, Option.NODELIST, Option.NODEFILE)
            .anyMatch(this::has)
        || overriders.containsKey(Option.PARTITION);
  }

  /** An option that lays out cores, nodes or GPUs in a way that advice does not support. */
  public Optional<Option> unsupportedOption() {
    return Stream.concat(
            UNSUPPORTED.stream().filter(this::has),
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
    return with(List.of(new Change(option, Optional.of(value))));
  }

  public Request with(List<Change> changes) {
    Map<Option, String> all = new HashMap<>(values);
    changes.forEach(change -> all.compute(change.option(), (_, _) -> change.value().orElse(null)));
    return new Request(all, typed, overriders, whole, submitted);
  }

  private static List<String> words(Submission submission) {
    return Stream.of(submission.line().split("\\s+", -1)).skip(1).toList();
  }

  private static boolean hasRival(Option option, Set<Option> written) {
    return RIVALS.stream()
        .filter(rivals -> rivals.contains(option))
        .flatMap(List::stream)
        .anyMatch(rival -> rival != option && written.contains(rival));
  }

  /** Whether it gives {@code --mem}, so that its memory does not follow its cores or GPUs. */
  public boolean hasMemoryPerNode() {
    return memoryOption() == Option.MEM && memory().isPresent();
  }
}
