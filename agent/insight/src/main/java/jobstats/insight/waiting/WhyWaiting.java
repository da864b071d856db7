package jobstats.insight.waiting;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.fault.Printable;
import jobstats.core.job.Allocation;
import jobstats.core.job.JobId;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.slurm.QueueEntry;
import jobstats.core.slurm.QueueQueries;
import jobstats.core.text.Figures;
import jobstats.insight.advice.SimilarJobs;

/**
 * A job that the controller has in its queue, or has only just started.
 *
 * @param job the first of its parts that waits, or else that runs
 * @param wholeNodes whether that part shares no node with other jobs
 * @param parts one for each cause; none if it has started
 * @param unexplained the tasks that wait for still other reasons
 */
public record WhyWaiting(
    JobId id, QueueEntry job, boolean wholeNodes, List<Part> parts, long unexplained) {
  /** Each can cost some calls to the controller. */
  private static final int MOST_CAUSES = 4;

  /** The job, a component, or those tasks of an array that wait for one reason. */
  public record Part(String label, long tasks, String reason, WaitCause cause) {
    public String title() {
      return Printable.excerpt(label, 60)
          + (tasks > 1 ? " (" + Figures.count(tasks, "task") + ")" : "");
    }
  }

  /**
   * Empty unless the reader may see the job, and it waits or runs. Fails without the controller.
   */
  public static Optional<WhyWaiting> ask(
      JobId id, QueueQueries slurm, QueueVisibility reader, long now, ZoneId zone) {
    List<QueueEntry> family =
        slurm.jobs(id.text()).stream().filter(job -> reader.job(job.uid(), job.account())).toList();
    boolean whole = JobId.leaderOf(id.text()).equals(id.text());
    List<QueueEntry> named =
        family.stream().filter(job -> whole || job.tasks().includes(id)).toList();
    Map<List<String>, List<QueueEntry>> groups = new LinkedHashMap<>();
    named.stream()
        .filter(QueueEntry::waits)
        .sorted(
            Comparator.comparingLong((QueueEntry job) -> -job.tasks().count())
                .thenComparing(QueueEntry::label))
        .forEach(
            job ->
                groups
                    .computeIfAbsent(
                        List.of(job.reason(), job.label().contains("+") ? job.label() : ""),
                        _ -> new ArrayList<>())
                    .add(job));
    List<Part> parts = new ArrayList<>();
    long unexplained = 0;
    for (List<QueueEntry> group : groups.values()) {
      QueueEntry job = group.getFirst();
      long tasks = whole ? group.stream().mapToLong(one -> one.tasks().count()).sum() : 1;
      if (parts.size() == MOST_CAUSES) {
        unexplained += tasks;
        continue;
      }
      String target = whole && group.size() < family.size() ? target(group) : id.text();
      WaitContext context = new WaitContext(job, target, slurm, reader, now, zone, new HashMap<>());
      parts.add(
          new Part(
              whole
                  ? group.stream().map(QueueEntry::label).collect(Collectors.joining(","))
                  : id.text(),
              tasks,
              job.reason(),
              new WaitReasons(context, family).cause()));
    }
    long rest = unexplained;
    return Stream.concat(
            groups.values().stream().map(List::getFirst), named.stream().filter(QueueEntry::runs))
        .findFirst()
        .map(job -> new WhyWaiting(id, job, slurm.needsWholeNodes(job), parts, rest));
  }

  /** Names these parts alone, so that a command does not reach tasks that run. */
  private static String target(List<QueueEntry> group) {
    String first = group.getFirst().label();
    if (group.size() == 1 && !first.contains("[")) {
      return first;
    }
    String tasks =
        group.stream()
            .map(job -> job.label().replaceAll("^[^_]*_\\[?|(%\\d++)?]", ""))
            .collect(Collectors.joining(","));
    return "'" + JobId.leaderOf(first) + "_[" + (tasks.length() > 40 ? "TASKS" : tasks) + "]'";
  }

  public boolean waits() {
    return !parts.isEmpty();
  }

  /** Whether the parts need their titles, as they are not simply the job. */
  public boolean hasParts() {
    return parts.stream().anyMatch(part -> !part.label().equals(id.text()));
  }

  /** Such as {@code 1 node, 4 CPUs, 8GB, 1 GPU for 02:00:00}. */
  public String request() {
    Allocation asked = job.request();
    StringJoiner words = new StringJoiner(", ");
    words
        .add(Figures.count(asked.nodes(), wholeNodes ? "whole node" : "node"))
        .add(Figures.count(asked.cpus(), "CPU"));
    asked.memory().ifPresent(bytes -> words.add(Figures.size(bytes)));
    if (asked.gpus() > 0) {
      words.add(Figures.count(asked.gpus(), "GPU"));
    }
    return words
        + (job.timeLimit() > 0 ? " for " + Figures.duration(job.timeLimit()) : "")
        + (isHeterogeneous() ? " (component " + job.label() + ")" : "");
  }

  /** Empty where other jobs' waits say nothing of this one's. */
  public Optional<SimilarJobs> similar() {
    Allocation asked = job.request();
    Set<String> types = asked.gpuTypes().keySet();
    return job.partitionNames().stream()
        .findFirst()
        .filter(_ -> !isHeterogeneous() && job.reservation().isEmpty())
        .filter(_ -> parts.stream().anyMatch(part -> part.cause().outlook() != Outlook.NEVER))
        .map(
            partition ->
                new SimilarJobs(
                    partition,
                    Math.max(1, asked.cpus()),
                    asked.gpus(),
                    types.size() == 1 ? types.iterator().next() : "",
                    (long) asked.memory().orElse(0),
                    job.timeLimit()));
  }

  /** Empty if every task is explained. */
  public Optional<String> rest() {
    return Optional.of("Other reasons hold " + unexplained + " more. Ask for one by its own id.")
        .filter(_ -> unexplained > 0);
  }

  public Fields json() {
    return Json.object()
        .put("job_id", id.text())
        .put("name", job.name())
        .put("user", job.user())
        .put("account", job.account())
        .put("partition", job.partitions())
        .put("qos", job.qos())
        .put("state", job.state())
        .put("submit", job.submitted())
        .put("restarts", job.restarts())
        .put("causes", Json.objects(parts, WhyWaiting::json))
        .put("unexplained_tasks", unexplained);
  }

  private static Fields json(Part part) {
    WaitCause cause = part.cause();
    Fields fields =
        Json.object()
            .put("job_id", part.label())
            .put("tasks", part.tasks())
            .put("reason", part.reason())
            .put("message", cause.words())
            .put("details", Json.array(cause.sentences().stream().map(Json::of)))
            .put("limits", Json.objects(cause.limits(), WaitLimit::json))
            .put("can_start", cause.outlook().name().toLowerCase(Locale.ROOT));
    return cause.advice().isEmpty() ? fields : fields.put("advice", cause.advice());
  }

  private boolean isHeterogeneous() {
    return job.label().contains("+");
  }
}
