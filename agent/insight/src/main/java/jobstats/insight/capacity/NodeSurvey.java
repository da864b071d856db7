package jobstats.insight.capacity;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.process.Background;
import jobstats.core.process.Deadline;
import jobstats.core.slurm.AccountingRules;
import jobstats.core.slurm.Slurm;

/**
 * What Slurm says of some clusters' nodes.
 *
 * @param rules slurmdbd's, which say what it purges
 * @param queues gives a cluster's, or nothing if its controller does not show it whole. Each is
 *     asked for once, when it is first needed.
 */
public record NodeSurvey(
    List<ClusterNodes> clusters,
    AccountingRules rules,
    Function<String, Optional<ControllerQueue>> queues) {
  private static final Duration FOR_CONTROLLERS = Duration.ofSeconds(4);
  private static final Duration FOR_ACCOUNTING = Duration.ofSeconds(10);

  /**
   * Asks for all clusters at once, so that no wait for a controller adds to another. A {@link
   * Failure} if slurmdbd does not answer.
   */
  public static NodeSurvey ask(Slurm slurm, List<String> clusters, long from, long until, Log log) {
    Deadline controllers = Deadline.after(FOR_CONTROLLERS);
    Deadline accounting = Deadline.after(FOR_ACCOUNTING);
    List<Supplier<ClusterNodes>> answers = new ArrayList<>();
    for (String cluster : clusters) {
      Background<List<PresentNode>> today =
          orElse(controllers, () -> PresentNode.ask(slurm, cluster), List.of(), log);
      Background<NodeEvents> events =
          orElse(
              accounting, () -> NodeEvents.ask(slurm, cluster, from, until), NodeEvents.NONE, log);
      answers.add(() -> new ClusterNodes(cluster, events.get(), today.get()));
    }
    // These cost slurmdbd no query, so it gets no longer for them than a controller does.
    AccountingRules rules =
        controllers.await(() -> AccountingRules.ask(slurm), "slurmdbd has given");
    Map<String, Optional<ControllerQueue>> queues = new ConcurrentHashMap<>();
    return new NodeSurvey(
        answers.stream().map(Supplier::get).toList(),
        rules,
        cluster -> queues.computeIfAbsent(cluster, _ -> queue(slurm, cluster, log)));
  }

  private static Optional<ControllerQueue> queue(Slurm slurm, String cluster, Log log) {
    return orElse(
            Deadline.after(FOR_CONTROLLERS),
            () -> Optional.of(ControllerQueue.ask(slurm, cluster)),
            Optional.<ControllerQueue>empty(),
            log)
        .get();
  }

  private static <T> Background<T> orElse(
      Deadline deadline, Supplier<T> question, T fallback, Log log) {
    return Background.start(
        () -> {
          try {
            return deadline.await(question);
          } catch (Failure e) {
            log.debug("for the capacity: " + Failure.reason(e));
            return fallback;
          }
        });
  }
}
