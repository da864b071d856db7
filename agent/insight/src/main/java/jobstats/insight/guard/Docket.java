package jobstats.insight.guard;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.insight.live.Idleness;
import jobstats.insight.live.Rest;

/** Decides what is due, from the jobs' samples and the warnings so far. It does nothing itself. */
final class Docket {
  /** A cancellation is about to be due in the last tenth of its notice. */
  private static final int SOON = 10;

  private Map<String, Warning> warnings;

  /** {@code withheld} are cancellations that are not to be made, as there are too many. */
  record Due(List<Action> warnings, List<Action> cancellations, List<Action> withheld) {}

  Docket(Map<String, Warning> warnings) {
    this.warnings = new HashMap<>(warnings);
  }

  Map<String, Warning> warnings() {
    return warnings;
  }

  /** The second from which the job's idleness has to be known. */
  long needsFrom(Suspect suspect, Moment now) {
    Warning warning = warnings.get(suspect.key());
    long seen = warning == null ? now.second() : Math.min(now.second(), warning.confirmed());
    return seen - suspect.horizon() - suspect.job().suspended();
  }

  /** It forgets the warnings of all other jobs, and those of spells that are over. */
  Due review(Collection<Suspect> suspects, Moment now, int maxCancels) {
    Map<String, Warning> kept = new HashMap<>();
    List<Action> toWarn = new ArrayList<>();
    List<Action> toCancel = new ArrayList<>();
    int soon = 0;
    for (Suspect suspect : suspects) {
      Optional<Idleness> seen = suspect.trace().at(now.second());
      Optional<Rest> spell =
          seen.flatMap(gpus -> gpus.of(suspect.enough()))
              .filter(rest -> rest.seconds() >= suspect.warnAfter());
      if (seen.isPresent() && spell.isEmpty()) {
        continue;
      }
      String key = suspect.key();
      Warning warning = warnings.get(key);
      if (spell.isEmpty()) {
        // If the samples are only late, the spell goes on.
        if (warning != null) {
          kept.put(key, warning);
        }
      } else if (warning == null || !warning.covers(suspect, spell.get(), now)) {
        toWarn.add(action(Action.Kind.WARN, suspect, now, seen.orElseThrow(), suspect.warnAfter()));
      } else {
        kept.put(key, warning.confirmedAt(now));
        long left = secondsLeft(suspect, spell.get(), warning, now);
        if (left <= 0) {
          toCancel.add(
              action(Action.Kind.CANCEL, suspect, now, seen.orElseThrow(), suspect.horizon()));
        } else if (left <= suspect.notice() / SOON) {
          soon++;
        }
      }
    }
    warnings = kept;
    // The jobs of a broken exporter can fall due over two passes.
    return toCancel.size() + soon > maxCancels
        ? new Due(toWarn, List.of(), toCancel)
        : new Due(toWarn, toCancel, List.of());
  }

  /** Notes that sendmail has accepted the warning. */
  void warned(Action action, Moment sent) {
    Suspect suspect = action.suspect();
    warnings.put(
        suspect.key(),
        new Warning(
            sent,
            action.rest().since(),
            action.time(),
            suspect.notice(),
            suspect.job().suspended()));
  }

  private static long secondsLeft(Suspect suspect, Rest spell, Warning warning, Moment now) {
    return suspect.notice() == 0
        ? Long.MAX_VALUE
        : Math.max(
            suspect.horizon() - spell.seconds(),
            Math.max(warning.notice(), suspect.notice()) - now.since(warning.sent()));
  }

  private static Action action(
      Action.Kind kind, Suspect suspect, Moment now, Idleness gpus, long least) {
    return new Action(
        kind,
        suspect,
        now.second(),
        gpus.of(suspect.enough()).orElseThrow(),
        gpus.lasting(least).idleGpus());
  }
}
