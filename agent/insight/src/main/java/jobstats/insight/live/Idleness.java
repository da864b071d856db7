package jobstats.insight.live;

import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import jobstats.core.text.Figures;

/**
 * A job's GPUs at one moment, at which each had fresh samples.
 *
 * @param idle the one that has been idle longest first
 */
public record Idleness(int gpus, List<IdleGpu> idle) {
  /** Nodes are scraped at different moments, so periods that differ by no more count as one. */
  private static final long SAME_SECONDS = 60;

  /** Only those that have been idle for so many seconds. */
  public Idleness lasting(long seconds) {
    return new Idleness(
        gpus, idle.stream().filter(gpu -> gpu.period().seconds() >= seconds).toList());
  }

  public int idleGpus() {
    return idle.size();
  }

  /** The time in which all of the idle GPUs have been idle. */
  public Optional<IdlePeriod> shared() {
    return idle.isEmpty() ? Optional.empty() : of(idle.size());
  }

  /** That of the GPU which has been idle longest. */
  public Optional<IdlePeriod> longest() {
    return of(1);
  }

  /** The sum of each GPU's idle time. */
  public long gpuSeconds() {
    return idle.stream().mapToLong(gpu -> gpu.period().seconds()).sum();
  }

  /** Whether the idle GPUs stopped at different times. */
  public boolean isStaggered() {
    return !idle.isEmpty()
        && idle.getFirst().period().seconds() - idle.getLast().period().seconds() > SAME_SECONDS;
  }

  /** The longest time in which {@code count} GPUs have all been idle. */
  public Optional<IdlePeriod> of(int count) {
    if (count > idle.size()) {
      return Optional.empty();
    }
    IdlePeriod last = idle.get(count - 1).period();
    boolean resumes = idle.subList(0, count).stream().anyMatch(gpu -> gpu.period().resumes());
    return Optional.of(new IdlePeriod(last.since(), last.seconds(), last.longer(), resumes));
  }

  /**
   * Such as {@code 3 of its 4 GPUs have been idle since 2026-01-31 08:05, for 02:00:00.} Of
   * staggered GPUs it gives the longest time and the shortest.
   */
  public Optional<String> words(ZoneId zone) {
    String subject =
        gpus == 1
            ? "Its GPU"
            : idleGpus() == gpus
                ? (gpus == 2 ? "Both" : "All " + gpus) + " of its GPUs"
                : idleGpus() + " of its " + gpus + " GPUs";
    if (isStaggered()) {
      return Optional.of(
          "%s are idle: the first %s, and the last for %s."
              .formatted(
                  subject, since(idle.getFirst().period(), zone), length(idle.getLast().period())));
    }
    String verb = idleGpus() == 1 ? " has been idle " : " have been idle ";
    return shared().map(period -> subject + verb + since(period, zone) + ".");
  }

  private static String since(IdlePeriod period, ZoneId zone) {
    return "since " + Figures.minute(period.since(), zone) + ", for " + length(period);
  }

  private static String length(IdlePeriod period) {
    return (period.longer() ? "at least " : "") + Figures.duration(period.seconds());
  }
}
