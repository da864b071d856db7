package jobstats.insight.nodes;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.summary.Summary;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.nodes.NodeRun.Placement;
import jobstats.insight.nodes.NodeRun.Result;
import jobstats.insight.nodes.NodeRun.Sign;
import jobstats.insight.workload.Workload;
import jobstats.insight.workload.Workloads;

/** The runs of a period that can tell of a node, in bounded memory. */
public final class NodeRuns {
  /** A third of the native heap, whose collector copies what it keeps: about 1.5 million runs. */
  private static final long MAX_BYTES = 80L << 20;

  private static final int RUN_BYTES = 52;
  private static final int PLACEMENT_BYTES = 160;

  /** A larger job says next to nothing of any one node. */
  private static final int MOST_NODES = 256;

  /** A longer series is compared in pieces. */
  private static final int LONGEST_SERIES = 20_000;

  private static final long WEEK = 7 * 86_400;
  private static final int MOST_PIECES = 60;

  private final long from;
  private final long until;
  private final List<NodeRun> runs = new ArrayList<>();
  private final Map<Long, Integer> users = new HashMap<>();
  private final Map<NodePart, NodePart> parts = new HashMap<>();
  private final Map<Placement, Placement> placements = new HashMap<>();
  private long bytes;
  private long unnamed;
  private boolean sorted;

  /** For the jobs that started in this span of seconds since 1970. */
  public NodeRuns(long from, long until) {
    this.from = from;
    this.until = until;
  }

  /**
   * Reads everyone's jobs, the newest week first, until there is no more room.
   *
   * @param progress is told the share that is done, from 0 to 1
   */
  public NodeRuns read(
      JobRepository source, Assessments assessments, Workloads workloads, DoubleConsumer progress) {
    Set<Detail> details = new HashSet<>(Detail.LISTED);
    details.addAll(Workloads.DETAILS);
    long step = Math.max(WEEK, Math.ceilDiv(until - from, MOST_PIECES));
    for (long next = until; next > from && !isFull(); next -= step) {
      progress.accept((double) (until - next) / (double) (until - from));
      long first = Math.max(from, next - step);
      long last = next;
      JobQuery query = JobQuery.of(JobScope.ALL).between(first - 1, last + 1);
      try (JobList jobs = source.find(query, details)) {
        assessments
            .withoutEnergy()
            .forEach(
                jobs::forEach,
                job ->
                    job.attempts().stream()
                        .filter(one -> one.job().start() >= first && one.job().start() < last)
                        .filter(one -> resultOf(one).isPresent())
                        .toList(),
                Effort.STORED,
                some -> some,
                some ->
                    some.forEach(
                        job -> add(job.attempt(), workloads.of(job.details()), job.summary())));
      }
    }
    return this;
  }

  /** Keeps the attempt if it can be compared with others, and there is room. */
  public void add(Attempt attempt, Optional<Workload> workload, Optional<Summary> summary) {
    Job job = attempt.job();
    Optional<Result> result = resultOf(attempt);
    if (result.isEmpty() || isFull() || job.allocation().nodes() > MOST_NODES) {
      return;
    }
    if (workload.isEmpty()) {
      unnamed++;
      return;
    }
    long user = users.computeIfAbsent(workload.get().uid(), _ -> users.size());
    runs.add(
        new NodeRun(
            user << NodeRun.USER_SHIFT
                | hash(attempt, workload.get()) >>> (64 - NodeRun.USER_SHIFT),
            Math.clamp(job.start() - from, 0, Integer.MAX_VALUE),
            Math.clamp(job.runSeconds(), 0, Integer.MAX_VALUE),
            job.label().contains("_") ? (int) Long.parseLong(JobId.leaderOf(job.label())) : 0,
            placement(job, summary),
            result.get(),
            summary.map(Sign::bitsOf).orElse((byte) 0)));
    bytes += RUN_BYTES;
    sorted = false;
  }

  long from() {
    return from;
  }

  long until() {
    return until;
  }

  Set<String> nodes() {
    return parts.keySet().stream().map(NodePart::node).collect(Collectors.toSet());
  }

  int size() {
    return runs.size();
  }

  /** How many were left out as they belong to no workload. */
  long unnamed() {
    return unnamed;
  }

  boolean isFull() {
    return bytes > MAX_BYTES;
  }

  /** Gives {@code sink} the runs of each series, oldest first, one user after another. */
  void forEachSeries(Consumer<List<NodeRun>> sink) {
    if (!sorted) {
      runs.sort(Comparator.comparingLong(NodeRun::series).thenComparingInt(NodeRun::start));
      sorted = true;
    }
    for (int first = 0, next = 1; next <= runs.size(); next++) {
      if (next == runs.size()
          || next - first == LONGEST_SERIES
          || runs.get(next).series() != runs.get(first).series()) {
        if (next - first > 1) {
          sink.accept(runs.subList(first, next));
        }
        first = next;
      }
    }
  }

  private static Optional<Result> resultOf(Attempt attempt) {
    if (attempt.rows().size() > 1 || attempt.job().resized() || attempt.details().isInteractive()) {
      return Optional.empty();
    }
    return switch (attempt.state()) {
      case COMPLETED -> Optional.of(Result.COMPLETED);
      case TIMEOUT -> Optional.of(Result.TIMED_OUT);
      case FAILED -> Optional.of(Result.FAILED);
      case NODE_FAIL, BOOT_FAIL -> Optional.of(Result.NODE_FAILED);
      default -> Optional.empty();
    };
  }

  /**
   * A hash, as a cluster can have as many names as jobs. Memory counts within a factor of two: a
   * larger input needs more, and so lands on other nodes.
   */
  private static long hash(Attempt attempt, Workload workload) {
    Allocation held = attempt.job().allocation();
    String key =
        String.join(
            "\n",
            workload.words(),
            attempt.details().partition(),
            held.nodes() + " " + held.cpus() + " " + held.gpus() + " " + held.gpuTypes(),
            Integer.toString(Math.getExponent(attempt.memory().orElse(1) * Math.sqrt(2))));
    long hash = 0;
    for (int i = 0; i < key.length(); i++) {
      hash = (Long.rotateLeft(hash, 29) + key.charAt(i)) * 0x9e3779b97f4a7c15L;
    }
    return hash;
  }

  private Placement placement(Job job, Optional<Summary> summary) {
    List<NodePart> nodes = job.nodes().stream().map(node -> part(node, "")).toList();
    List<NodePart> cards = new ArrayList<>();
    summary
        .map(Summary::nodes)
        .orElse(Map.of())
        .forEach(
            (name, usage) -> {
              if (!usage.gpus().isEmpty()) {
                nodes.stream()
                    .filter(node -> HostList.sameHost(node.node(), name))
                    .findFirst()
                    .ifPresent(
                        node ->
                            usage
                                .gpus()
                                .keySet()
                                .forEach(gpu -> cards.add(part(node.node(), gpu))));
              }
            });
    Allocation held = job.allocation();
    return placements.computeIfAbsent(
        new Placement(nodes, List.copyOf(cards), held.cpus(), held.gpus()),
        fresh -> {
          bytes += PLACEMENT_BYTES + 8L * (nodes.size() + cards.size());
          return fresh;
        });
  }

  private NodePart part(String node, String gpu) {
    return parts.computeIfAbsent(new NodePart(node, gpu), fresh -> fresh);
  }
}
