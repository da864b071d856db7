package jobstats.insight.advice;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.DoubleFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.text.Figures;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.script.Change;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/**
 * What a script should ask for instead.
 *
 * @param size what the changes together get
 * @param remarks on what stood in the way of an aspect, or what follows from it
 */
public record Advice(
    AdvisedJob subject, ResourceRequest size, List<Change> changes, Map<Aspect, String> remarks) {
  /** With fewer runs than this, a step is a cautious one. */
  public static final int FEW_RUNS = 3;

  /** A request can grow by so much through being spelt by the core. */
  private static final double ROUNDING = 1.1;

  /** Those for an aspect, with all that have to go with them. */
  public List<Change> changes(Aspect aspect) {
    if (!size.partition().equals(subject.size().partition())) {
      return changes;
    }
    Predicate<Aspect> wanted =
        aspect != Aspect.TIME && tiesMemoryToLayout()
            ? kind -> kind != Aspect.TIME
            : kind -> kind.isOfLayout() ? aspect.isOfLayout() : kind == aspect;
    return changes.stream().filter(change -> wanted.test(kind(change))).toList();
  }

  /** Whether the new cores, nodes or GPUs would get too little memory without its line. */
  private boolean tiesMemoryToLayout() {
    return !size.hasLayoutOf(subject.size())
        && (!subject.request().hasMemoryPerNode() || size.bytes() > subject.size().bytes());
  }

  /** All remarks, each once. */
  public List<String> sentences() {
    return remarks.values().stream().filter(remark -> !remark.isEmpty()).distinct().toList();
  }

  /** Sentences on what the runs say of an aspect. */
  public String grounds(Aspect aspect) {
    int runs = subject.history().ended().size();
    ResourceRequest before = subject.size();
    double step =
        aspect == Aspect.MEMORY
            ? size.bytes() / before.bytes()
            : aspect == Aspect.TIME ? (double) size.seconds() / (double) before.seconds() : 1;
    StringJoiner text = new StringJoiner(" ");
    if (runs > 1) {
      text.add(Figures.count(runs, "run") + " of this script are known" + spread(aspect) + ".");
    }
    if (step < 1) {
      text.add(
          runs <= 1
              ? "Only this run is known, so the step is a cautious one."
              : "This is enough for all of them"
                  + (runs < FEW_RUNS ? ", and a cautious step." : "."));
    } else if (runs > 1 && step > ROUNDING) {
      text.add("The neediest of them calls for more.");
    } else if (runs > 1 && changes(aspect).isEmpty() && !remarks.containsKey(aspect)) {
      text.add("They do not support a change.");
    }
    return text.add(remarks.getOrDefault(aspect, "")).toString().strip();
  }

  private String spread(Aspect aspect) {
    History history = subject.history();
    return switch (aspect) {
      case MEMORY -> spread(history.peaks(), "peaked at", Figures::size);
      case TIME -> spread(history.seconds(), "took", seconds -> Figures.duration((long) seconds));
      case GPU_TYPE -> spread(history.gpuPeaks(), "filled a GPU with", Figures::size);
      default -> "";
    };
  }

  /** Sentences on what some of the changes get, and what they take the place of. */
  public String instructions(List<Change> some) {
    Request request = subject.request();
    StringJoiner text = new StringJoiner(" ");
    if (some.stream()
        .anyMatch(change -> kind(change).isOfLayout() && change.option() != Option.PARTITION)) {
      boolean memory = some.stream().anyMatch(change -> kind(change) == Aspect.MEMORY);
      text.add("The job then gets " + size.withLimits(memory ? size.bytes() : 0, 0).words() + ".");
    }
    some.stream()
        .filter(change -> change.value().isEmpty())
        .forEach(
            change ->
                text.add(
                    "Remove "
                        + change.option().spelling()
                        + ", which takes all of a node's cores and GPUs."));
    List<Option> replaced =
        some.stream()
            .filter(change -> change.value().isPresent())
            .map(Change::option)
            .filter(request::has)
            .toList();
    if (!replaced.isEmpty()) {
      text.add(
          "This replaces "
              + replaced.stream()
                  .map(option -> option.spelling() + "=" + request.value(option).orElse(""))
                  .collect(Collectors.joining(" "))
              + (replaced.stream().anyMatch(request.typed()::contains)
                  ? "; change the command line too, as it overrides the script."
                  : "."));
    }
    List<String> rivals =
        some.stream()
            .map(Change::option)
            .filter(option -> !request.whole() && !request.has(option))
            .flatMap(Advice::rivals)
            .distinct()
            .toList();
    if (!rivals.isEmpty()) {
      text.add(
          "The job's script is not known here: this replaces any "
              + String.join(", ", rivals)
              + " in it.");
    }
    return text.toString();
  }

  private static Stream<String> rivals(Option option) {
    List<Option> rivals =
        switch (option) {
          case MEM -> Request.MEMORY;
          case GRES -> Request.GPUS;
          case NTASKS -> List.of(Option.NTASKS, Option.NTASKS_PER_NODE);
          case CPUS_PER_TASK -> List.of(Option.CPUS_PER_TASK, Option.CPUS_PER_GPU);
          default -> List.of();
        };
    return rivals.stream().map(Option::spelling);
  }

  private static Aspect kind(Change change) {
    return Request.MEMORY.contains(change.option())
        ? Aspect.MEMORY
        : change.option() == Option.TIME || change.option() == Option.TIME_MIN
            ? Aspect.TIME
            : Aspect.CORES;
  }

  private static String spread(double[] ascending, String verb, DoubleFunction<String> spelling) {
    if (ascending.length == 0) {
      return "";
    }
    String least = spelling.apply(ascending[0]);
    String most = spelling.apply(ascending[ascending.length - 1]);
    return ", and "
        + ascending.length
        + " "
        + verb
        + " "
        + least
        + (least.equals(most) ? "" : " to " + most);
  }
}
