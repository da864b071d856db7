package jobstats.node.gpu;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.slurm.Slurm;
import jobstats.node.cgroup.LiveJob;

/** Asks slurmctld once for each job which GPUs it has, without holding up the samples. */
public final class GrantBook {
  private static final long FIRST_RETRY_MILLIS = 5000;
  private static final long LONGEST_RETRY_MILLIS = 600_000;

  private record Key(String id, long since) {
    Key(LiveJob job) {
      this(job.id(), job.since());
    }
  }

  private record Asked(CompletableFuture<Grant> answer, long atMillis, long pauseMillis) {}

  private final Slurm slurm;
  private final String nodeName;
  private final Log log;
  private final Executor thread =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("grants").daemon().factory());
  private final Map<Key, Asked> asked = new HashMap<>();

  public GrantBook(Slurm slurm, String nodeName, Log log) {
    this.slurm = slurm;
    this.nodeName = nodeName;
    this.log = log;
  }

  /** What is known so far of {@code jobs}. The others are asked for, if {@code wanted} says so. */
  synchronized Map<LiveJob, Grant> of(
      List<LiveJob> jobs, Predicate<LiveJob> wanted, long nowMillis) {
    asked.keySet().retainAll(jobs.stream().map(Key::new).collect(Collectors.toSet()));
    Map<LiveJob, Grant> known = new LinkedHashMap<>();
    for (LiveJob job : jobs) {
      Asked last = asked.get(new Key(job));
      if (last != null && last.answer().state() == Future.State.SUCCESS) {
        known.put(job, last.answer().resultNow());
      } else if (wanted.test(job)
          && (last == null
              || (last.answer().isDone() && nowMillis - last.atMillis() > last.pauseMillis()))) {
        long pause =
            last == null
                ? FIRST_RETRY_MILLIS
                : Math.min(LONGEST_RETRY_MILLIS, 2 * last.pauseMillis());
        asked.put(
            new Key(job),
            new Asked(CompletableFuture.supplyAsync(() -> ask(job), thread), nowMillis, pause));
      }
    }
    return known;
  }

  private Grant ask(LiveJob job) {
    String id = job.number().isEmpty() ? job.id() : job.number();
    try {

      String text = slurm.command("scontrol", List.of("--details", "show", "job", id)).run();
      String label = text.indexOf("UserId=") == text.lastIndexOf("UserId=") ? id : label(id);
      return Grant.parse(
          label.equals(id)
              ? text
              : slurm.command("scontrol", List.of("--details", "show", "job", label)).run(),
          job.node().isEmpty() ? nodeName : job.node(),
          () -> squeue(label, "%j").replaceFirst("\n$", ""));
    } catch (Failure e) {
      log.warn("cannot tell which GPUs a job has: " + Failure.reason(e));
      throw e;
    }
  }

  /**
   * Such as {@code 7_3} or {@code 7+0}, which name the one job where the number can name several.
   */
  private String label(String number) {
    return squeue(number, "%A %i")
        .lines()
        .filter(line -> line.startsWith(number + " "))
        .map(line -> line.substring(number.length() + 1))
        .findFirst()
        .orElse(number);
  }

  private String squeue(String id, String format) {
    return slurm
        .command(
            "squeue", List.of("--noheader", "--states=all", "--jobs=" + id, "--format=" + format))
        .run();
  }
}
