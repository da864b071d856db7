package jobstats.core.slurm;

import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.posix.Self;
import jobstats.core.process.Deadline;

/**
 * Finds the rows whose end accounting never heard of, which Slurm calls runaway jobs. Only a row
 * that has outlasted its limit costs a call. Thread-safe.
 */
public final class Runaways {
  /** A row is doubted only after twice this time, so a list of this age has every real one. */
  private static final long LIST_SECONDS = 300;

  /** OverTimeLimit lets a job run on. Without the controller's word, it may do so for a day. */
  private static final long DAY = 86_400;

  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** {@code jobs} is empty if the controller did not answer. */
  private record Queue(long time, Optional<Map<Long, Squeue.Entry>> jobs) {}

  private final Slurm slurm;
  private final InstantSource clock;
  private final Map<String, Queue> queues = new HashMap<>();

  public Runaways(Slurm slurm, InstantSource clock) {
    this.slurm = slurm;
    this.clock = clock;
  }

  /** The attempts, with each that is a runaway {@link Attempt#asRunaway marked and cut}. */
  public List<Attempt> checked(List<Attempt> attempts) {
    List<Attempt> checked = new ArrayList<>(attempts);
    checked.replaceAll(attempt -> isRunaway(attempt) ? attempt.asRunaway() : attempt);
    return checked;
  }

  private boolean isRunaway(Attempt attempt) {
    Job job = attempt.job();
    OptionalLong limit = attempt.details().timeLimit();
    long over = job.runSeconds() - limit.orElse(DAY);
    if (!job.running() || over <= 2 * LIST_SECONDS) {
      return false;
    }
    Optional<Map<Long, Squeue.Entry>> queue = queue(job.cluster()).jobs();
    if (queue
        .map(jobs -> jobs.get(job.rawId()))
        .filter(entry -> entry.start() <= job.start() + LIST_SECONDS)
        .isPresent()) {
      return false;
    }
    return queue.filter(Runaways::showsOthers).isPresent() || (limit.isPresent() && over > DAY);
  }

  /** PrivateData hides other users' jobs without a word. */
  private static boolean showsOthers(Map<Long, Squeue.Entry> jobs) {

    return Self.uid() == 0 || jobs.values().stream().anyMatch(entry -> entry.uid() != Self.uid());
  }

  private synchronized Queue queue(String cluster) {
    long now = clock.instant().getEpochSecond();
    return queues.compute(
        cluster,
        (_, known) ->
            known != null && Math.abs(now - known.time()) < LIST_SECONDS
                ? known
                : new Queue(now, ask(cluster)));
  }

  private Optional<Map<Long, Squeue.Entry>> ask(String cluster) {
    try {
      return Optional.of(Deadline.after(PATIENCE).await(new Squeue(slurm, cluster)::all));
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}
