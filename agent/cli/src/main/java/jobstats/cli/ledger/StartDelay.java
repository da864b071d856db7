package jobstats.cli.ledger;

import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;
import jobstats.cli.command.Site;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Failure;
import jobstats.core.text.Figures;
import jobstats.energy.carbon.Carbon;
import jobstats.energy.carbon.GreenestStart;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/** What {@code --greenest-within} decided: an option for sbatch, if a wait pays, and the reason. */
record StartDelay(Optional<String> option, String explanation) {
  static StartDelay choose(Carbon carbon, Request job, Duration within, Site site) {
    if (job.has(Option.BEGIN)) {
      throw new WrongUse(
          "--greenest-within cannot go with --begin, as both set the start. Leave out one.");
    }
    Optional<Duration> limit = job.timeLimit();
    long now = site.clock().instant().getEpochSecond();
    Optional<GreenestStart> found;
    try {
      found =
          GreenestStart.of(carbon.forecast(now), now, within, limit.orElse(Duration.ofHours(1)));
    } catch (Failure e) {
      site.log().warn(Failure.reason(e));
      found = Optional.empty();
    }
    if (found.isEmpty()) {
      return new StartDelay(
          Optional.empty(), "Not delayed: there is no forecast from " + carbon.source() + ".");
    }
    GreenestStart best = found.get();
    if (best.start() == now) {
      return new StartDelay(
          Optional.empty(),
          "Not delayed: no later start is expected to save carbon, at "
              + Math.round(best.gramsNow())
              + " g/kWh now.");
    }
    // A time from now means the same in every time zone.
    long wait = Math.max(0, best.start() - site.clock().instant().getEpochSecond());
    String saving =
        "%s%%, at %s g/kWh in place of %s"
            .formatted(
                Math.round(100 * best.saving()),
                Math.round(best.gramsThen()),
                Math.round(best.gramsNow()));
    String start = Figures.minute(best.start(), ZoneId.systemDefault());
    String end =
        limit.isPresent() ? "." : ", for a run of one hour. Give --time for a better choice.";
    return new StartDelay(
        Optional.of("--begin=now+" + wait),
        "Delayed until " + start + ". Expected saving: " + saving + end);
  }
}
