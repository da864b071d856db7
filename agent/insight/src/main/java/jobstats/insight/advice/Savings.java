package jobstats.insight.advice;

import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.ToDoubleFunction;
import jobstats.energy.gpu.Gres;

/**
 * What earlier runs would not have held under some advice, each by what it did hold.
 *
 * @param limitHours of their time limits, which the scheduler has to plan for
 */
public record Savings(double limitHours, double coreHours, double gpuHours, double gigabyteHours) {
  /** Of the cuts alone. */
  public static Savings of(Advice advice) {
    return of(advice, (step, hours) -> step < 0 ? Math.max(0, hours) : 0);
  }

  /** Less what the rises cost, so a figure can be below 0. */
  static Savings net(Advice advice) {
    return of(advice, (step, hours) -> step == 0 ? 0 : hours);
  }

  /** {@code counted} takes the change in the request, and the hours that the runs would save. */
  private static Savings of(Advice advice, DoubleBinaryOperator counted) {
    ResourceRequest before = advice.job().current();
    ResourceRequest after = advice.advised();
    List<PastRun> runs = advice.job().history().ended();
    ToDoubleFunction<ToDoubleFunction<ResourceRequest>> hours =
        held ->
            counted.applyAsDouble(
                held.applyAsDouble(after) - held.applyAsDouble(before),
                runs.stream()
                    .mapToDouble(
                        run ->
                            (held.applyAsDouble(run.asked()) - held.applyAsDouble(after))
                                * (double) run.seconds()
                                / 3600)
                    .sum());
    // A run can have had a shorter limit than the script names, as under --time-min.
    long limitSeconds =
        runs.stream()
            .mapToLong(run -> run.asked().seconds())
            .map(had -> had > 0 ? Math.min(had, before.seconds()) : before.seconds())
            .map(had -> Math.max(0, had - after.seconds()))
            .sum();
    return new Savings(
        (double) limitSeconds / 3600,
        hours.applyAsDouble(ResourceRequest::cpus),
        hours.applyAsDouble(size -> size.gpus() * Gres.share(size.gpuType())),
        hours.applyAsDouble(size -> size.bytes() * size.nodes() / (1 << 30)));
  }
}
