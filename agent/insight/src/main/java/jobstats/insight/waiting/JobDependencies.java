package jobstats.insight.waiting;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.Decimal;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobId;
import jobstats.core.slurm.QueueEntry;
import jobstats.core.text.Figures;

/** The jobs that a job still waits for, each with its state. */
record JobDependencies(WaitContext context) {
  /** Each costs a call to the controller. */
  private static final int MOST_SHOWN = 4;

  private static final Pattern ONE =
      Pattern.compile(
          "\\b([a-z]++)(?::(\\d{1,10}(?:_(?:\\d{1,9}|\\*))?)(?:\\+(\\d+))?)?\\((\\w+)\\)");

  /** In a chain of dependencies, all that are looked at together. */
  private static final int MOST_FOLLOWED = 12;

  /** {@code queued} is empty if only accounting has it. */
  private record Other(String state, Optional<QueueEntry> queued) {
    String reason() {
      return queued.filter(QueueEntry::waits).map(QueueEntry::reason).orElse("");
    }
  }

  WaitCause cause() {
    String drop = context.update("Dependency=") + " drops the dependency";
    if (context.job().reason().equals("DependencyNeverSatisfied") || haveFailed()) {
      return WaitCause.of(
          "It depends on a job that did not end as it had to.",
          Outlook.NEVER,
          "Cancel it with " + context.cancel() + " and submit it again; or " + drop + ".");
    }
    Comparator<MatchResult> bestFirst = Comparator.comparing(this::outlook);
    Optional<MatchResult> deciding =
        shown().stream().min(isAnyEnough() ? bestFirst : bestFirst.reversed());
    Outlook outlook = deciding.map(this::outlook).orElse(Outlook.UNKNOWN);
    // One that was not looked at could overturn this answer.
    if (all().size() > MOST_SHOWN && isAnyEnough() != (outlook == Outlook.BY_ITSELF)) {
      outlook = Outlook.UNKNOWN;
      deciding = Optional.empty();
    }
    String report =
        "`"
            + context
                .slurm()
                .typedReport(
                    deciding
                        .filter(one -> one.group(2) != null)
                        .map(JobDependencies::id)
                        .orElse("ID"))
            + "`";
    return switch (outlook) {
      case BY_ITSELF ->
          WaitCause.of(
              "It depends on another job.", outlook, "Wait for that job; or " + drop + ".");
      case UNKNOWN ->
          WaitCause.of(
              "It depends on another job, and can start only if that one can.",
              outlook,
              report + " tells those who may see that job; or " + drop + ".");
      case AFTER_ACTION, NEVER ->
          WaitCause.of(
              "It depends on a job that cannot start by itself.",
              Outlook.AFTER_ACTION,
              "See to that job first, with " + report + "; or " + drop + ".");
    };
  }

  private boolean haveFailed() {
    return isAnyEnough()
        ? all().stream().allMatch(JobDependencies::hasFailed)
        : all().stream().anyMatch(JobDependencies::hasFailed);
  }

  private static boolean hasFailed(MatchResult one) {
    return one.group(4).equals("failed");
  }

  private static String id(MatchResult one) {
    return one.group(2).replace("_*", "");
  }

  /** Whether the job that it names will get to run. A chain that is too long is unknown. */
  private Outlook outlook(MatchResult one) {
    if (hasFailed(one)) {
      return Outlook.NEVER;
    }
    Map<String, Outlook> followed = context.followed();
    String key = one.group(2) == null ? "before " + context.job().label() : id(one);
    if (!followed.containsKey(key) && followed.size() < MOST_FOLLOWED) {
      // This ends a chain that leads back here.
      followed.put(key, Outlook.UNKNOWN);
      followed.put(key, worst(one.group(2) == null ? namesakes() : others(one)));
    }
    return followed.getOrDefault(key, Outlook.UNKNOWN);
  }

  /** An array's tasks that wait for one reason count once. */
  private Outlook worst(List<Other> others) {
    Map<List<String>, Other> kinds = new LinkedHashMap<>();
    for (Other other : others) {
      String dependency = other.queued().map(QueueEntry::dependency).orElse("");
      kinds.putIfAbsent(List.of(other.state(), other.reason(), dependency), other);
    }
    List<Other> waiting = kinds.values().stream().filter(other -> !hasStarted(other)).toList();
    return Stream.concat(
            waiting.stream().limit(MOST_SHOWN).map(this::outlookOfWaiting),
            Stream.of(
                others.isEmpty() || waiting.size() > MOST_SHOWN
                    ? Outlook.UNKNOWN
                    : Outlook.BY_ITSELF))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }

  private static boolean hasStarted(Other other) {
    return other.queued().map(job -> !job.waits()).orElse(!other.state().equals("PENDING"));
  }

  private Outlook outlookOfWaiting(Other other) {
    return other
        .queued()
        .map(job -> new WaitReasons(context.about(job), List.of(job)).gravest().outlook())
        .orElse(Outlook.UNKNOWN);
  }

  List<String> sentences() {
    List<String> sentences = new ArrayList<>(shown().stream().map(this::sentence).toList());
    int more = all().size() - sentences.size();
    if (more > 0) {
      sentences.add("It depends on " + Figures.count(more, "more job") + ".");
    }
    if (isAnyEnough()) {
      sentences.add("One of these is enough.");
    }
    return sentences;
  }

  private boolean isAnyEnough() {
    return context.job().dependency().contains("?");
  }

  private List<MatchResult> all() {
    return ONE.matcher(context.job().dependency()).results().toList();
  }

  /** Those that have failed come first. */
  private List<MatchResult> shown() {
    return all().stream()
        .sorted(Comparator.comparing(one -> !hasFailed(one)))
        .limit(MOST_SHOWN)
        .toList();
  }

  private String sentence(MatchResult one) {
    if (one.group(2) == null) {
      return singleton();
    }
    String event =
        switch (one.group(1)) {
          case "after" -> "start";
          case "afterany" -> "end";
          case "afterok" -> "succeed";
          case "afternotok" -> "fail";
          case "aftercorr" -> "succeed in the task of the same number";
          case "afterburstbuffer" -> "end and stage out its burst buffer";
          default -> "meet the condition";
        };
    return "%s has to %s (%s)%s. %s"
        .formatted(
            one.group(2).endsWith("*")
                ? "Array " + JobId.leaderOf(one.group(2))
                : "Job " + one.group(2),
            event,
            one.group(1),
            one.group(3) == null ? "" : ", and " + one.group(3) + " minutes to pass",
            states(others(one)));
  }

  private String singleton() {
    List<String> earlier =
        namesakes().stream()
            .flatMap(other -> other.queued().stream())
            .limit(MOST_SHOWN)
            .map(other -> other.label() + " is " + other.state())
            .toList();
    return "The user's earlier jobs of the same name have to end (singleton)"
        + (earlier.isEmpty() ? "." : ": " + String.join(", ", earlier) + ".");
  }

  /** The jobs that a singleton waits for. */
  private List<Other> namesakes() {
    QueueEntry job = context.job();
    return context.slurm().jobsOf(job.uid()).stream()
        .filter(other -> other.name().equals(job.name()) && !other.label().equals(job.label()))
        .filter(other -> !other.waits() || number(other) < number(job))
        .filter(other -> context.reader().job(other.uid(), other.account()))
        .map(other -> new Other(other.state(), Optional.of(other)))
        .toList();
  }

  private static long number(QueueEntry job) {
    return (long) Decimal.parse(JobId.leaderOf(job.label())).orElse(0);
  }

  private static String states(List<Other> others) {
    if (others.size() == 1) {
      Other only = others.getFirst();
      return "Its state is "
          + only.state()
          + (only.reason().isEmpty() ? "." : " (" + only.reason() + ").");
    }
    return others.isEmpty()
        ? "Slurm does not show you its state."
        : others.stream()
            .map(Other::state)
            .distinct()
            .sorted()
            .collect(Collectors.joining(", ", "Its parts are ", "."));
  }

  /** The job, or its tasks, as far as the reader may see them. */
  private List<Other> others(MatchResult one) {
    String id = id(one);
    List<QueueEntry> queued;
    try {
      queued =
          context.slurm().jobs(id).stream()
              .filter(other -> !id.contains("_") || other.tasks().includes(new JobId(id)))
              .toList();
    } catch (Failure _) {
      return List.of();
    }
    return queued.isEmpty()
        ? context.slurm().recorded(id).stream()
            .filter(other -> context.reader().job(other.uid(), other.account()))
            .map(other -> new Other(other.state(), Optional.empty()))
            .toList()
        : queued.stream()
            .filter(other -> context.reader().job(other.uid(), other.account()))
            .map(other -> new Other(other.state(), Optional.of(other)))
            .toList();
  }
}
