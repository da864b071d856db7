package jobstats.insight.advice;

import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.DoubleFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.text.Figures;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.script.Change;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/**
 * What a script should ask for instead.
 *
 * @param advised what the changes together get
 * @param remarks on what stood in the way of an aspect, or what follows from it
 * @param ceiling the most memory and time that Slurm would give the advised job; each 0 if not
 *     known
 */
public record Advice(
    AdvisedJob job,
    ResourceRequest advised,
    Supplier<NamedCpus> namedCpus,
    List<Change> changes,
    Map<Aspect, String> remarks,
    Supplier<ResourceRequest> ceiling) {
  /** The CPUs that the options name, which Slurm rounds up to whole cores. */
  public record NamedCpus(int now, int advised) {}

  /** With fewer runs than this, a step is a cautious one. */
  public static final int FEW_RUNS = 3;

  /** A request can grow by so much through being spelt by the core. */
  private static final double ROUNDING = 1.1;

  static String declined(String what, String reason, String need) {
    return "No line is given for %s, as %s. Its runs call for %s.".formatted(what, reason, need);
  }

  Advice withRemarks(Map<Aspect, String> more) {
    Map<Aspect, String> all = new EnumMap<>(Aspect.class);
    all.putAll(remarks);
    all.putAll(more);
    return new Advice(job, advised, namedCpus, changes, all, ceiling);
  }

  /** Those for an aspect, with all that have to go with them. */
  public List<Change> changes(Aspect aspect) {
    if (!advised.partition().equals(job.current().partition())) {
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
    return !advised.hasLayoutOf(job.current())
        && (!job.request().hasMemoryPerNode() || advised.bytes() > job.current().bytes());
  }

  /** All remarks, and what kept memory and time from being cut, each once. */
  public List<String> sentences() {
    Demand demand = Demand.of(job.history());
    return Stream.concat(
            remarks.values().stream(),
            Stream.of(Aspect.MEMORY, Aspect.TIME)
                .flatMap(aspect -> demand.caution(aspect, job.current()).stream()))
        .filter(remark -> !remark.isEmpty())
        .distinct()
        .toList();
  }

  /** Above 0 if the job is to get more of an aspect, and below 0 if less. */
  public int direction(Aspect aspect) {
    ResourceRequest before = job.current();
    return switch (aspect) {
      case MEMORY -> Double.compare(advised.bytes(), before.bytes());
      case TIME -> Long.compare(advised.seconds(), before.seconds());
      case NODES -> Integer.compare(advised.nodes(), before.nodes());
      case GPUS -> Integer.compare(advised.gpus(), before.gpus());
      case CORES, MORE_CORES -> Integer.compare(advised.cpus(), before.cpus());
      case GPU_TYPE -> advised.gpuType().equals(before.gpuType()) ? 0 : -1;
    };
  }

  /** Sentences on what the runs say of an aspect. {@code noun} is what they are runs of. */
  public String grounds(Aspect aspect, String noun) {
    int runs = job.history().ended().size();
    ResourceRequest before = job.current();
    double step =
        aspect == Aspect.MEMORY
            ? advised.bytes() / before.bytes()
            : aspect == Aspect.TIME ? (double) advised.seconds() / (double) before.seconds() : 1;
    Optional<String> caution = Demand.of(job.history()).caution(aspect, before);
    StringJoiner text = new StringJoiner(" ");
    if (runs > 1) {
      text.add(
          Figures.count(runs, "run") + " of this " + noun + " are known" + spread(aspect) + ".");
    }
    if (step < 1) {
      text.add(
          runs <= 1
              ? "Only this run is known, so the step is a cautious one."
              : "This is enough for all of them"
                  + (runs < FEW_RUNS ? ", and a cautious step." : "."));
    } else if (runs > 1 && step > ROUNDING) {
      text.add("The most demanding of them needs more.");
    } else if (runs > 1
        && changes(aspect).isEmpty()
        && !remarks.containsKey(aspect)
        && caution.isEmpty()) {
      text.add("Taken together, they call for no change.");
    }
    if (aspect == Aspect.MEMORY && step < 1 && job.history().countedRuns() > 0) {
      text.add("The margin is wider for Slurm's own counts, which can miss a short peak.");
    }
    caution.ifPresent(text::add);
    return text.add(remarks.getOrDefault(aspect, "")).toString().strip();
  }

  private String spread(Aspect aspect) {
    History history = job.history();
    return switch (aspect) {
      case MEMORY -> spread(history.peaks(), "peaked at", Figures::size);
      case TIME -> spread(history.seconds(), "took", seconds -> Figures.duration((long) seconds));
      case GPU_TYPE -> spread(history.gpuPeaks(), "filled a GPU with", Figures::size);
      default -> "";
    };
  }

  /** Sentences on what some of the changes get, and what they take the place of. */
  public String instructions(List<Change> some) {
    Request request = job.request();
    StringJoiner text = new StringJoiner(" ");
    if (some.stream().anyMatch(one -> kind(one).isOfLayout() && one.option() != Option.PARTITION)) {
      double bytes =
          some.stream().anyMatch(one -> kind(one) == Aspect.MEMORY) ? advised.bytes() : 0;
      text.add("The job then gets " + advised.withLimits(bytes, 0).words() + ".");
      rounding().ifPresent(text::add);
    }
    StringJoiner replaced = new StringJoiner(" ");
    Set<String> rivals = new LinkedHashSet<>();
    boolean typed = false;
    for (Change change : some) {
      Option option = change.option();
      if (change.value().isEmpty()) {
        text.add(
            (request.has(option) ? "Remove " : "Remove any ")
                + option.spelling()
                + ", which takes all of a node's cores and GPUs.");
      } else if (request.has(option)) {
        replaced.add(option.spelling() + "=" + request.value(option).orElse(""));
        typed |= request.typed().contains(option);
      } else if (!request.whole()) {
        rivals(option).forEach(rival -> rivals.add(rival.spelling()));
      }
    }
    if (replaced.length() > 0) {
      String end = typed ? "; change the command line too, as it overrides the script." : ".";
      text.add("This replaces " + replaced + end);
    }
    if (!rivals.isEmpty()) {
      String options = String.join(", ", rivals);
      text.add("The job's script is not known here: this replaces any " + options + " in it.");
    }
    return text.toString();
  }

  /** A sentence, if the advised job gets more CPUs than its options name. */
  public Optional<String> rounding() {
    int named = namedCpus.get().advised();
    return Optional.of(
            "It asks for %s and gets %s, as Slurm allocates all hardware threads of a core."
                .formatted(Figures.count(named, "CPU"), advised.cpus()))
        .filter(_ -> named < advised.cpus());
  }

  /** The options that cannot stand beside {@code option}. */
  private static List<Option> rivals(Option option) {
    return switch (option) {
      case MEM -> Request.MEMORY;
      case GRES -> Request.GPUS;
      case NTASKS -> List.of(Option.NTASKS, Option.NTASKS_PER_NODE);
      case CPUS_PER_TASK -> List.of(Option.CPUS_PER_TASK, Option.CPUS_PER_GPU);
      default -> List.of();
    };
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
    String range = least.equals(most) ? least : least + " to " + most;
    return ", and " + ascending.length + " " + verb + " " + range;
  }
}
