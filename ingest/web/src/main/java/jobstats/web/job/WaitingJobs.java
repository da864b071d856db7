package jobstats.web.job;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import jobstats.core.job.JobId;
import jobstats.core.slurm.QueueQueries;
import jobstats.core.slurm.Slurm;
import jobstats.insight.waiting.QueueVisibility;
import jobstats.insight.waiting.WhyWaiting;
import jobstats.web.identity.Viewer;
import jobstats.web.identity.Visibility;

/** Asks the controller why a job waits, and keeps to what a {@link Viewer} may see. */
public final class WaitingJobs {
  /** Open pages ask every few seconds, and limits change slowly. */
  private static final Duration KEPT = Duration.ofSeconds(30);

  private record Answer(String text, Instant until) {}

  private record Seen(Visibility visibility) implements QueueVisibility {
    @Override
    public boolean everyone() {
      return visibility.everyone();
    }

    @Override
    public boolean user(long uid) {
      return everyone() || uid == visibility.uid();
    }

    @Override
    public boolean account(String name) {
      return everyone() || visibility.accounts().contains(name.toLowerCase(Locale.ROOT));
    }
  }

  private final Slurm slurm;
  private final InstantSource clock;
  private final Map<List<String>, Answer> answers = new ConcurrentHashMap<>();

  public WaitingJobs(Slurm slurm, InstantSource clock) {
    this.slurm = slurm;
    this.clock = clock;
  }

  /** Empty unless the job waits or runs. Another's job is as unknown as none. */
  public Optional<WhyWaiting> find(Viewer viewer, String cluster, JobId id) {
    return WhyWaiting.ask(
        id,
        new QueueQueries(this::run, QueueQueries.remote(slurm, Optional.of(cluster))),
        new Seen(viewer.visibility(cluster)),
        clock.instant().getEpochSecond(),
        ZoneId.systemDefault());
  }

  private String run(List<String> command) {
    if (command.getFirst().equals("squeue")) {
      return QueueQueries.run(slurm, command);
    }
    Instant now = clock.instant();
    answers.values().removeIf(old -> old.until().isBefore(now));
    Answer answer = answers.get(command);
    if (answer == null) {
      answer = new Answer(QueueQueries.run(slurm, command), now.plus(KEPT));
      answers.put(command, answer);
    }
    return answer.text();
  }
}
