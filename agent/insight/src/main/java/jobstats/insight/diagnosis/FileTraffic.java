package jobstats.insight.diagnosis;

import java.util.Comparator;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import jobstats.core.summary.Activity;
import jobstats.core.summary.Channel;
import jobstats.insight.assessment.Assessment;

/**
 * What went through a network file system, for each node and second in which the job had its nodes
 * alone.
 *
 * @param operations on metadata
 */
record FileTraffic(Channel channel, double bytes, double operations) {
  /** A shorter stretch does not speak for the job. */
  private static final double LEAST_ALONE_SHARE = 0.5;

  /** That of the file system which has the most of {@code figure}. */
  static Optional<FileTraffic> busiest(Assessment job, ToDoubleFunction<FileTraffic> figure) {
    Activity activity = job.activity();
    double alone = activity.aloneShare().orElse(0);
    double seconds = alone * (double) job.job().runSeconds() * job.job().allocation().nodes();
    return activity.traffic().entrySet().stream()
        .filter(_ -> alone >= LEAST_ALONE_SHARE && seconds > 0)
        .filter(one -> !one.getKey().isNetwork() && one.getKey() != Channel.DISK)
        .map(
            one ->
                new FileTraffic(
                    one.getKey(),
                    (one.getValue().read() + one.getValue().written()) / seconds,
                    one.getValue().operations() / seconds))
        .max(Comparator.comparingDouble(figure));
  }
}
