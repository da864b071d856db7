package jobstats.insight.digest;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import jobstats.core.fault.Failure;
import jobstats.core.text.Figures;
import jobstats.insight.digest.DigestState.Round;
import jobstats.insight.usage.UsagePeriod;

/** Which time one run speaks of. Each period starts where the one before it ended. */
final class DigestSchedule {
  static final long DAY = 86_400;

  /** After a pause, a mail covers at most so many periods. */
  private static final int MOST_PERIODS = 4;

  /** Clocks that are in order differ by less, and accounting hears of a job sooner. */
  private static final long SLACK = 3600;

  private final DigestState state;
  private final int days;
  private final long now;
  private final ZoneId zone;

  /** Whether the last round claims time that it cannot have seen. */
  private final boolean overreached;

  /** The last round, as far as it can be believed, or what stands for one. */
  private final Round last;

  /** {@code hasJobStartedIn} is asked only where a clock is in doubt. */
  DigestSchedule(
      DigestState state, int days, long now, ZoneId zone, Predicate<UsagePeriod> hasJobStartedIn) {
    this.state = state;
    this.days = days;
    this.now = now;
    this.zone = zone;
    this.overreached =
        isBehindState()
            || state.round().flatMap(this::quietEnd).filter(hasJobStartedIn).isPresent();
    // Calendar days, as the day of a change of the clocks has 23 or 25 hours.
    long periodAgo = Instant.ofEpochSecond(now).atZone(zone).minusDays(days).toEpochSecond();
    this.last =
        state
            .round()
            .map(round -> overreached ? Round.endedAt(round.seen()) : round)
            .filter(round -> round.until() <= now + DAY)
            .orElse(Round.endedAt(periodAgo));
    if (isBehindState()
        && startsRound()
        && hasJobStartedIn.test(new UsagePeriod(now + SLACK, now + days * DAY, zone))) {
      throw new Failure(
          "this host's clock is behind the last digest and Slurm's jobs, so no mail is sent. Set"
              + " the clock, and run it again.");
    }
  }

  /** Whether the last round ended in the future. Either its clock was wrong, or this one is. */
  boolean isBehindState() {
    return state.round().filter(round -> round.until() > now + DAY).isPresent();
  }

  /** Counts calendar days, so that a timer that comes a minute early skips no week. */
  LocalDate dueDay() {
    return day(last.until()).plusDays(days - Math.min(last.daysLate(), days / 2));
  }

  /** Whether this run starts a round. If not, it sends only what the last round still owes. */
  boolean startsRound() {
    return !day(now).isBefore(dueDay());
  }

  boolean hasWork() {
    return startsRound() || (!overreached && !state.owed().isEmpty());
  }

  /** After Monday's round was made up on Tuesday, the next is due on Monday again. */
  Round round(long latestStart) {
    long late = ChronoUnit.DAYS.between(dueDay(), day(now));
    long seen = latestStart >= period().from() ? latestStart + 1 : from();
    return startsRound() ? new Round(from(), now, seen, late <= days / 2 ? late : 0) : last;
  }

  /** Where the time begins that the mail with this key has still to cover. */
  long startOf(String key) {
    long told =
        state
            .of(key)
            .map(DigestState.Told::time)
            .filter(time -> !overreached && time < until())
            .orElse(0L);
    return Optional.ofNullable(state.owed().get(key))
        .filter(start -> start < until())
        .orElse(Math.max(from(), told));
  }

  /** That of the round, and so of most mails. */
  UsagePeriod period() {
    return bounded(from(), until());
  }

  UsagePeriod periodOf(String key) {
    return bounded(startOf(key), until());
  }

  /** It holds the period of every mail. */
  UsagePeriod whole() {
    return bounded(state.owed().values().stream().reduce(from(), Math::min), until());
  }

  /** Sentences on why the round's period does not join the one before it. */
  List<String> remarks() {
    return remarks(from());
  }

  List<String> remarksOf(String key) {
    return remarks(startOf(key));
  }

  /** To the nearest whole day, and at least one. */
  static long daysOf(UsagePeriod period) {
    return Math.max(1, (period.until() - period.from() + DAY / 2) / DAY);
  }

  private List<String> remarks(long start) {
    List<String> remarks = new ArrayList<>();
    if (overreached) {
      remarks.add(
          "The last digest's clock was ahead of Slurm's accounting, so this one may repeat some of"
              + " it.");
    }
    long covered = bounded(start, until()).from();
    if (start < covered) {
      remarks.add(
          "No digest covers %s to %s, as one covers at most %s. `jobstats usage` has that time."
              .formatted(
                  Figures.minute(start, zone),
                  Figures.minute(covered, zone),
                  Figures.count((long) MOST_PERIODS * days, "day")));
    }
    return remarks;
  }

  /** A last day or more in which the round saw no job start. It may not have happened yet. */
  private Optional<UsagePeriod> quietEnd(Round round) {
    long from = Math.max(round.seen(), bounded(round.from(), round.until()).from());
    return round.until() - from > DAY
        ? Optional.of(new UsagePeriod(from, round.until() - SLACK, zone))
        : Optional.empty();
  }

  private long from() {
    return startsRound() ? last.until() : last.from();
  }

  private long until() {
    return startsRound() ? now : last.until();
  }

  private UsagePeriod bounded(long start, long until) {
    long longest = MOST_PERIODS * (days * DAY);
    boolean tooLong = until - start > longest + DAY / 2;
    return new UsagePeriod(tooLong ? until - longest : Math.min(start, until - 1), until, zone);
  }

  private LocalDate day(long second) {
    return LocalDate.ofInstant(Instant.ofEpochSecond(second), zone);
  }
}
