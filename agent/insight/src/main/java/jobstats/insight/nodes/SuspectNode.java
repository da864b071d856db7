package jobstats.insight.nodes;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.job.HostList;
import jobstats.core.text.Figures;

/**
 * A node or GPU on which several users' workloads fared worse than elsewhere.
 *
 * @param runs those that were compared
 * @param slowdown the ratio of run times, such as 1.3; empty unless they were slower
 * @param failedRuns 0 unless more failed than elsewhere
 * @param hoursLost of run time; the other two count all cores and GPUs that the runs held
 * @param reasons the evidence, in sentences
 */
public record SuspectNode(
    NodePart part,
    long runs,
    int users,
    OptionalDouble slowdown,
    long failedRuns,
    double hoursLost,
    double coreHoursLost,
    double gpuHoursLost,
    List<String> reasons) {

  /** {@code when} is empty for the whole period, or else begins with a space. */
  static SuspectNode of(PartRuns found, Trouble trouble, String when) {
    boolean slow = trouble == Trouble.SLOW;
    long runs = found.runs().count();
    long failed = found.failures().count();
    String whose =
        "%s of %s".formatted(Figures.count(runs, "run"), Figures.count(found.users(), "user"));
    List<String> reasons = new ArrayList<>();
    reasons.add(
        slow
            ? "%s%s took %s longer than the same workloads elsewhere; %s of them were slower."
                .formatted(
                    whose, when, Figures.percent(100 * (found.slowdown() - 1)), found.slower())
            : "%s of %s%s failed, where the same workloads elsewhere would have had %s."
                .formatted(
                    failed,
                    whose,
                    when,
                    Figures.count(Math.round(found.expectedFailures()), "failure")));
    NodeRun.Result telling = slow ? NodeRun.Result.TIMED_OUT : NodeRun.Result.NODE_FAILED;
    long ended = found.runs().filter(run -> run.result() == telling).count();
    if (ended > 0) {
      reasons.add(
          Figures.count(ended, "run")
              + (slow ? " met the time limit." : " ended with a node's failure."));
    }
    found
        .signs()
        .forEach(
            sign ->
                reasons.add(
                    "%s in %s, far more often than elsewhere."
                        .formatted(
                            sign.words,
                            Figures.count(
                                found.runs().filter(run -> run.shows(sign)).count(), "run"))));
    Set<String> companions = found.companions();
    if (!companions.isEmpty()) {
      reasons.add(
          "Nearly all of these runs also had "
              + HostList.brief(companions)
              + ", where the cause may lie instead.");
    }
    return new SuspectNode(
        found.part(),
        runs,
        found.users(),
        slow ? OptionalDouble.of(found.slowdown()) : OptionalDouble.empty(),
        failed,
        found.hoursLost(trouble, _ -> 1),
        found.hoursLost(trouble, run -> run.placement().cpus()),
        found.hoursLost(trouble, run -> run.placement().gpus()),
        reasons);
  }

  /** With the other trouble of the same part. */
  SuspectNode plus(SuspectNode other) {
    return new SuspectNode(
        part,
        Math.max(runs, other.runs),
        Math.max(users, other.users),
        slowdown.isPresent() ? slowdown : other.slowdown,
        failedRuns + other.failedRuns,
        hoursLost + other.hoursLost,
        coreHoursLost + other.coreHoursLost,
        gpuHoursLost + other.gpuHoursLost,
        Stream.concat(reasons.stream(), other.reasons.stream()).toList());
  }
}
