package jobstats.insight.guard;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jobstats.core.config.Decimal;
import jobstats.core.config.Setting;
import jobstats.core.job.Attempt;
import jobstats.insight.diagnosis.IdleRule;

/**
 * One entry of {@code guard.policies}. Times are in seconds.
 *
 * @param notice from the warning to the cancellation; 0 if it only warns
 * @param anyGpu whether one idle GPU is enough
 * @param sparedTime the longest time limit of an interactive job that is left alone
 */
public record Policy(
    String name,
    PolicyScope scope,
    long warnAfter,
    long notice,
    long maxExemption,
    boolean anyGpu,
    double idleLoad,
    long sparedTime,
    int sparedGpus) {
  private static final String KEYS =
      "name warn_after cancel_after max_exemption idle_gpus idle_load spare_interactive";
  private static final int LEAST_PERIODS = 2;
  private static final long USUAL_EXEMPTION = 8 * 3600;

  /** One for every job, with the default of every other key. */
  static Policy forAll(PolicyTimes times) {
    PolicyScope all = new PolicyScope(Map.of(), Map.of());
    double load = IdleRule.DEFAULT.load();
    return new Policy("try", all, 0, 0, USUAL_EXEMPTION, false, load, 0, 0).with(times);
  }

  static Policy of(Setting entry, Duration samplingPeriod) {
    entry.withKeys(
        Stream.concat(Stream.of(KEYS.split(" ", -1)), PolicyScope.keys()).toArray(String[]::new));
    String name = entry.get("name").text().strip();
    if (!name.matches("[\\w.-]{1,40}")) {
      throw entry.get("name").expected("up to 40 letters, digits, dots, hyphens or underscores");
    }
    long warnAfter = seconds(entry.get("warn_after"));
    if (warnAfter < leastWarnAfter(samplingPeriod)) {
      throw entry.get("warn_after").expected("at least " + LEAST_PERIODS + " sampling periods");
    }
    Setting cancelAfter = entry.get("cancel_after");
    if (cancelAfter.isSet() && seconds(cancelAfter) <= warnAfter) {
      throw cancelAfter.expected("longer than warn_after");
    }
    Setting idleGpus = entry.get("idle_gpus");
    Setting spared = entry.get("spare_interactive").withKeys("max_time", "max_gpus");
    return new Policy(
        name,
        PolicyScope.of(entry),
        warnAfter,
        cancelAfter.isSet() ? seconds(cancelAfter) - warnAfter : 0,
        entry.get("max_exemption").ifSet(Policy::seconds).orElse(USUAL_EXEMPTION),
        idleGpus.isSet() && idleGpus.choice(List.of("all", "any")).equals("any"),
        entry.get("idle_load").number(IdleRule.DEFAULT.load(), 0, 50),
        spared.isSet() ? seconds(spared.get("max_time")) : 0,
        spared.get("max_gpus").whole(Integer.MAX_VALUE, 1, 100_000));
  }

  static long leastWarnAfter(Duration samplingPeriod) {
    return Math.max(1, LEAST_PERIODS * samplingPeriod.toSeconds());
  }

  Policy with(PolicyTimes times) {
    return new Policy(
        name,
        scope,
        times.warnAfter(),
        times.notice(),
        maxExemption,
        anyGpu,
        idleLoad,
        sparedTime,
        sparedGpus);
  }

  public boolean cancels() {
    return notice > 0;
  }

  IdleRule idleRule() {
    return new IdleRule(idleLoad, Duration.ofSeconds(warnAfter));
  }

  boolean spares(Attempt attempt, JobRequest request) {
    return request.gpus() == 0
        || (request.interactive()
            && attempt.details().timeLimit().orElse(Long.MAX_VALUE) <= sparedTime
            && request.gpus() <= sparedGpus);
  }

  /** Other tools count these in minutes, and a bare 120 would be seconds here. */
  private static long seconds(Setting setting) {
    if (Decimal.parse(setting.text()).orElse(0) > 0) {
      throw setting.expected("a length of time with its unit, such as 90m or 2h");
    }
    return setting.duration().toSeconds();
  }
}
