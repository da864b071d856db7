package jobstats.insight.waiting;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;
import jobstats.core.job.JobId;
import jobstats.core.slurm.QueueEntry;
import jobstats.core.text.Figures;

/** The jobs that a job still waits for, each with its state. */
record JobDependencies(WaitContext context) {
  /** Each costs a call to the controller. */
  private static final int MOST_SHOWN = 4;

  private static final Pattern ONE =
      Pattern.compile("([a-z]+)(?::(\\d{1,10}(?:_(?:\\d{1,9}|\\*))?)(?:\\+(\\d+))?)?\\((\\w+)\\)");

  private record Other(String state, String reason) {}

  WaitCause cause() {
    String drop = context.update("Dependency=") + " lets it start regardless";
    if (context.job().reason().equals("DependencyNeverSatisfied")) {
      return WaitCause.of(
          "It depends on a job that did not end as it had to.",
          Outlook.NEVER,
          "Cancel it with " + context.cancel() + " and submit it again; or " + drop + ".");
    }
    boolean stuck =
        !isAnyEnough()
            && shown().stream()
                .flatMap(one -> others(one).stream())
                .anyMatch(other -> other.reason().matches("DependencyNeverSatisfied|JobHeld.*"));
    return stuck
        ? WaitCause.of(
            "It depends on a job that cannot start by itself.",
            Outlook.AFTER_ACTION,
            "See to that job first; or " + drop + ".")
        : WaitCause.of(
            "It depends on another job.", Outlook.BY_ITSELF, "Wait for that job; or " + drop + ".");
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
        .sorted(Comparator.comparing(one -> !one.group(4).equals("failed")))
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
    QueueEntry job = context.job();
    List<String> earlier =
        context.slurm().jobsOf(job.uid()).stream()
            .filter(other -> other.name().equals(job.name()) && !other.label().equals(job.label()))
            .filter(other -> !other.waits() || number(other) < number(job))
            .filter(other -> context.reader().job(other.uid(), other.account()))
            .limit(MOST_SHOWN)
            .map(other -> other.label() + " is " + other.state())
            .toList();
    return "The user's earlier jobs of the same name have to end (singleton)"
        + (earlier.isEmpty() ? "." : ": " + String.join(", ", earlier) + ".");
  }

  private static long number(QueueEntry job) {
    return Long.parseLong(JobId.leaderOf(job.label()));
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
    if (one.group(2) == null) {
      return List.of();
    }
    String id = one.group(2).replace("_*", "");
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
            .map(other -> new Other(other.state(), ""))
            .toList()
        : queued.stream()
            .filter(other -> context.reader().job(other.uid(), other.account()))
            .map(other -> new Other(other.state(), other.waits() ? other.reason() : ""))
            .toList();
  }
}
