package jobstats.insight.guard;

import java.util.List;
import java.util.OptionalDouble;

/**
 * What the guard would have done.
 *
 * @param covered the attempts that a policy was for
 * @param unseen those of them that Prometheus has no samples of
 * @param withheld the passes that held cancellations back, as more than {@code max_cancels} were
 *     due
 */
public record ReplayResult(List<Action> actions, long covered, long unseen, long withheld) {
  /** The jobs that got one warning or more. */
  public long warned() {
    return actions.stream().map(Action::job).distinct().count();
  }

  public long cancelled() {
    return actions.stream().filter(action -> action.kind() == Action.Kind.CANCEL).count();
  }

  public long wrongKills() {
    return actions.stream().filter(Action::isWrongKill).count();
  }

  /** Empty if nothing was cancelled. */
  public OptionalDouble wrongKillPercent() {
    return cancelled() == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(100.0 * wrongKills() / cancelled());
  }

  /** Without the wrong kills, whose work would have had to be done again. */
  public double gpuHoursFreed() {
    return actions.stream().mapToDouble(Action::gpuHoursFreed).sum();
  }
}
