package jobstats.insight.usage;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.JobSource;
import jobstats.core.slurm.Listing;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.diagnosis.Diagnoses;

/** Reads a period's facts from sacct, in pieces that slurmdbd can answer within its deadline. */
public record SacctUsage(JobSource source, Assessments assessments, Diagnoses diagnoses) {
  private static final long WEEK = 7 * 86_400;
  private static final int MOST_PIECES = 60;

  /**
   * Gives {@code sink} each row that touches the period, once.
   *
   * @param owners sacct's options for whose jobs
   * @param progress is told the share that is done, from 0 to 1
   */
  public void read(
      List<String> owners, UsagePeriod period, Consumer<UsageFact> sink, DoubleConsumer progress) {
    List<Field> listed = Field.plus(Field.LISTED, Field.QOS, Field.UID);
    List<Field> fields =
        assessments.prometheus().config().isOff() ? Field.withCounts(listed) : listed;
    UsageFacts facts = new UsageFacts(assessments, diagnoses);
    long until = Math.min(period.until(), source.clock().instant().getEpochSecond() + 1);
    // Everyone's week can be millions of jobs, and one user's year is a few.
    long step =
        Math.max(
            owners.equals(List.of("--allusers")) ? WEEK : 13 * WEEK,
            Math.ceilDiv(until - period.from(), MOST_PIECES));
    for (long from = period.from(); from < until; from += step) {
      progress.accept((double) (from - period.from()) / (double) (until - period.from()));
      long first = from == period.from() ? 0 : from;
      long next = Math.min(until, from + step);
      List<String> selection = new ArrayList<>(owners);
      selection.addAll(JobSource.between(from - 1, next + 1));
      try (Listing listing = source.selected(selection, fields)) {
        assessments.forEach(
            listing::forEach,
            job ->
                job.attempts().stream()
                    .flatMap(attempt -> UsageFacts.rows(attempt).stream())
                    .filter(row -> row.job().start() >= first && row.job().start() < next)
                    .toList(),
            Effort.STORED,
            some -> some.stream().map(facts::of).filter(period::touches).toList(),
            some -> some.forEach(sink));
      }
    }
  }
}
