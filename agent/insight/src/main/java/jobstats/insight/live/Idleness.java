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

  /** The longest time in which {@code count} GPUs have all been idle. */
  public Optional<IdlePeriod> of(int count) {
    if (count > idle.size()) {
      return Optional.empty();
    }
    IdlePeriod last = idle.get(count - 1).period();
    boolean resumes = idle.subList(0, count).stream().anyMatch(gpu -> gpu.period().resumes());
    return Optional.of(new IdlePeriod(last.since(), last.seconds(), last.longer(), resumes));
  }

  /** Such as {@code 3 of its 4 GPUs have been idle since 2026-01-31 08:05, for 02:00:00.} */
  public Optional<String> words(ZoneId zone) {
    String subject =
        gpus == 1
            ? "Its GPU has"
            : idleGpus() == gpus
                ? "All " + gpus + " of its GPUs have"
                : idleGpus() + " of its " + gpus + " GPUs " + (idleGpus() == 1 ? "has" : "have");
    return shared()
        .map(
            period -> {
              String since = " been idle since " + Figures.minute(period.since(), zone);
              String length =
                  (period.longer() ? "at least " : "") + Figures.duration(period.seconds());
              return subject + since + ", for " + length + ".";
            });
  }
}
