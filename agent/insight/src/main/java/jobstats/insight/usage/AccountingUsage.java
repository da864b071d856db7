package jobstats.insight.usage;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.diagnosis.Diagnoses;

/** Reads a period's facts from Slurm's accounting, in pieces that slurmdbd can answer in time. */
public record AccountingUsage(JobRepository source, Assessments assessments, Diagnoses diagnoses) {
  private static final long WEEK = 7 * 86_400;
  private static final int MOST_PIECES = 60;

  /**
   * Gives {@code sink} each row that touches the period, once.
   *
   * @param progress is told the share that is done, from 0 to 1
   */
  public void read(
      JobScope scope, UsagePeriod period, Consumer<UsageFact> sink, DoubleConsumer progress) {
    read(scope, UsageQuestion.table(period, List.of()), sink, progress);
  }

  /** The same, for each row that the question needs. */
  public void read(
      JobScope scope, UsageQuestion question, Consumer<UsageFact> sink, DoubleConsumer progress) {
    UsagePeriod period = question.period();
    boolean withWaits = question.capacity() == UsageQuestion.CapacityDetail.MONTHLY;
    Set<Detail> details = Detail.plus(Detail.LISTED, Detail.QOS, Detail.USER_ID, Detail.SUBMISSION);
    UsageFacts facts = new UsageFacts(assessments, diagnoses);
    long until = Math.min(period.until(), assessments.clock().instant().getEpochSecond() + 1);
    // Everyone's week can be millions of jobs, and one user's year is a few.
    long step =
        Math.max(
            scope.equals(JobScope.ALL) ? WEEK : 13 * WEEK,
            Math.ceilDiv(until - period.from(), MOST_PIECES));
    for (long from = period.from(); from < until; from += step) {
      progress.accept((double) (from - period.from()) / (double) (until - period.from()));
      long first = from == period.from() ? 0 : from;
      long next = Math.min(until, from + step);
      // A job that started after the period may have waited in it.
      long last = withWaits && next == until ? Long.MAX_VALUE : next;
      new CountingReader<List<UsageFact>>(
              source,
              assessments,
              job ->
                  job.attempts().stream()
                      .flatMap(attempt -> UsageFacts.rows(attempt).stream())
                      .filter(row -> row.job().start() >= first && row.job().start() < last),
              some -> some.map(facts::of).filter(question::needs).toList(),
              some -> some.forEach(sink))
          .read(JobQuery.of(scope).between(from - 1, next + 1), details);
    }
  }
}
