package jobstats.core.summary;

import java.util.Optional;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.series.Card;
import jobstats.core.series.Place;
import jobstats.core.series.Quantity;
import jobstats.core.series.Samples;
import jobstats.core.series.Track;

/** A job of an hour on four cores. */
final class MadeHour {
  private MadeHour() {}

  static Job job(long suspended) {
    return new Job(
        "lab",
        7,
        "7",
        Optional.empty(),
        10_000,
        13_600,
        suspended,
        false,
        false,
        Allocation.parse("cpu=4", 1),
        "n1");
  }

  /** With samples at those seconds of the job. */
  static Track track(Job job, Quantity quantity, LongStream times, LongToDoubleFunction value) {
    Samples.Builder samples = new Samples.Builder(1);
    times.forEach(time -> samples.add((job.start() + time) * 1000, value.applyAsDouble(time)));
    return new Track(job, "x", new Place("n1", ""), Card.NONE, quantity, samples.take(), false);
  }
}
