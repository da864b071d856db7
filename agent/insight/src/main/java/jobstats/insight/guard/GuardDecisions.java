package jobstats.insight.guard;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.insight.live.IdlePeriod;
import jobstats.insight.live.Idleness;

/** Decides what is due, from the jobs' samples and the warnings so far. It does nothing itself. */
final class GuardDecisions {
  /** A cancellation is about to be due in the last tenth of its notice. */
  private static final int SOON = 10;

  private Map<String, Warning> warnings;

  record Due(List<Action> warnings, List<Action> cancellations, Withheld withheld) {}

  GuardDecisions(Map<String, Warning> warnings) {
    this.warnings = new HashMap<>(warnings);
  }

  Map<String, Warning> warnings() {
    return warnings;
  }

  /** The second from which the job's idleness has to be known. */
  long needsFrom(CoveredJob covered, Moment now) {
    Warning warning = warnings.get(covered.key());
    long seen = warning == null ? now.second() : Math.min(now.second(), warning.confirmed());
    return seen - covered.horizon() - covered.job().suspended();
  }

  /** It forgets the warnings of all other jobs, and those of spells that are over. */
  Due review(Collection<CoveredJob> jobs, Moment now, int maxCancels) {
    Map<String, Warning> kept = new HashMap<>();
    List<Action> toWarn = new ArrayList<>();
    List<Action> toCancel = new ArrayList<>();
    List<CoveredJob> soon = new ArrayList<>();
    for (CoveredJob covered : jobs) {
      Optional<Idleness> seen = covered.trace().at(now.second());
      Optional<IdlePeriod> spell =
          seen.flatMap(gpus -> gpus.of(covered.enough()))
              .filter(period -> period.seconds() >= covered.warnAfter());
      if (seen.isPresent() && spell.isEmpty()) {
        continue;
      }
      String key = covered.key();
      Warning warning = warnings.get(key);
      if (spell.isEmpty()) {
        // If the samples are only late, the spell goes on.
        if (warning != null) {
          kept.put(key, warning);
        }
      } else if (warning == null || !warning.covers(covered, spell.get(), now)) {
        toWarn.add(action(Action.Kind.WARN, covered, now, seen.orElseThrow(), covered.warnAfter()));
      } else {
        kept.put(key, warning.confirmedAt(now));
        long left = secondsLeft(covered, spell.get(), warning, now);
        if (left <= 0) {
          toCancel.add(
              action(Action.Kind.CANCEL, covered, now, seen.orElseThrow(), covered.horizon()));
        } else if (left <= covered.notice() / SOON) {
          soon.add(covered);
        }
      }
    }
    warnings = kept;
    Withheld withheld = Withheld.among(toCancel, soon, maxCancels);
    return new Due(toWarn, withheld.othersOf(toCancel), withheld);
  }

  /** Notes that sendmail has accepted the warning. */
  void warned(Action action, Moment sent) {
    CoveredJob covered = action.covered();
    long since = action.period().since();
    long suspended = covered.job().suspended();
    warnings.put(
        covered.key(), new Warning(sent, since, action.time(), covered.notice(), suspended));
  }

  private static long secondsLeft(
      CoveredJob covered, IdlePeriod spell, Warning warning, Moment now) {
    return covered.notice() == 0
        ? Long.MAX_VALUE
        : Math.max(
            covered.horizon() - spell.seconds(),
            Math.max(warning.notice(), covered.notice()) - now.since(warning.sent()));
  }

  private static Action action(
      Action.Kind kind, CoveredJob covered, Moment now, Idleness gpus, long least) {
    IdlePeriod period = gpus.of(covered.enough()).orElseThrow();
    return new Action(kind, covered, now.second(), period, gpus.lasting(least).idle());
  }
}
