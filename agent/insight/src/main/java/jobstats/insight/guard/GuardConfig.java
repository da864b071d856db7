package jobstats.insight.guard;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import jobstats.core.config.Config;
import jobstats.core.config.Setting;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.job.Attempt;
import jobstats.insight.diagnosis.IdleRule;
import jobstats.insight.live.JobTrace;
import jobstats.insight.mail.MailConfig;

/**
 * The {@code guard} section.
 *
 * @param contact whom an owner can ask, if not the admins
 * @param maxCancels in one pass
 */
public record GuardConfig(
    Path stateDir,
    List<String> admins,
    Optional<String> contact,
    int maxCancels,
    List<Policy> policies) {
  private static final int MAX_POLICIES = 100;

  /** Without the section, there is no policy. */
  public static GuardConfig of(Config config) {
    Setting section = config.root().get("guard");
    section.withKeys("state_dir", "admins", "contact", "max_cancels", "policies");
    List<Setting> items = section.get("policies").items();
    if (items.size() > MAX_POLICIES) {
      throw section.get("policies").error("has more than " + MAX_POLICIES + " entries");
    }
    List<Policy> policies = new ArrayList<>();
    for (Setting item : items) {
      Policy policy = Policy.of(item, config.prometheus().samplingPeriod());
      if (policies.stream().anyMatch(other -> other.name().equals(policy.name()))) {
        throw item.get("name").error("is already used by an earlier policy");
      }
      policies.add(policy);
    }
    return new GuardConfig(
        section.get("state_dir").optionalFile().orElse(Path.of("/var/lib/jobstats-guard")),
        MailConfig.admins(section.get("admins")),
        Optional.of(section.get("contact").text("").strip()).filter(text -> !text.isEmpty()),
        section.get("max_cancels").whole(20, 0, 100_000),
        policies);
  }

  /** What is idle to the job's policy is idle everywhere. A broken section counts as none. */
  public static Function<Attempt, IdleRule> idleRules(Config config, Log log) {
    try {
      GuardConfig guard = of(config);
      return attempt -> guard.firstFor(attempt).map(Policy::idleRule).orElse(IdleRule.DEFAULT);
    } catch (Failure e) {
      log.debug(Failure.reason(e));
      return _ -> IdleRule.DEFAULT;
    }
  }

  /** This with other times in every policy. Where it has none, it gets one for all jobs. */
  GuardConfig with(PolicyTimes times) {
    List<Policy> tried = policies.stream().map(policy -> policy.with(times)).toList();
    return new GuardConfig(
        stateDir,
        admins,
        contact,
        maxCancels,
        tried.isEmpty() ? List.of(Policy.forAll(times)) : tried);
  }

  /** The first policy that matches, unless the job has no GPU of its own. */
  Optional<Policy> policyOf(Attempt attempt) {
    return JobTrace.isPossible(attempt) ? firstFor(attempt) : Optional.empty();
  }

  private Optional<Policy> firstFor(Attempt attempt) {
    return policies.stream().filter(policy -> policy.scope().covers(attempt.details())).findFirst();
  }
}
