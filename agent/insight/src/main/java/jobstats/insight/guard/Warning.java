package jobstats.insight.guard;

import java.util.Optional;
import java.util.stream.LongStream;
import jobstats.core.json.Json;
import jobstats.insight.live.IdlePeriod;

/**
 * A warning that sendmail has accepted. Times are in seconds.
 *
 * @param since the start of the idle spell that it is about
 * @param confirmed when a pass last saw that spell go on
 * @param notice the time that it gave; 0 if it did not speak of cancelling
 * @param suspended the job's suspensions until then
 */
record Warning(Moment sent, long since, long confirmed, long notice, long suspended) {
  static Optional<Warning> of(Json json) {
    long[] numbers =
        json.elements().stream()
            .flatMapToDouble(number -> number.number().stream())
            .mapToLong(number -> (long) number)
            .toArray();
    return numbers.length == 6
        ? Optional.of(
            new Warning(
                new Moment(numbers[0], numbers[1]), numbers[2], numbers[3], numbers[4], numbers[5]))
        : Optional.empty();
  }

  Json json() {
    return Json.array(
        LongStream.of(sent.wall(), sent.steady(), since, confirmed, notice, suspended)
            .mapToObj(Json::of));
  }

  /**
   * Whether it is about this spell, and said what will be done. A long spell is not read from its
   * start, but only so far that it joins what an earlier pass has seen.
   */
  boolean covers(CoveredJob covered, IdlePeriod period, Moment now) {
    return period.since() <= Math.max(since, confirmed - covered.horizon())
        && covered.job().suspended() == suspended
        && (notice > 0 || covered.notice() == 0)
        && !now.isSetBackSince(sent);
  }

  Warning confirmedAt(Moment now) {
    return new Warning(sent, since, now.second(), notice, suspended);
  }
}
