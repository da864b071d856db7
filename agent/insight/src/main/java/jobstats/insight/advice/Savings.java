package jobstats.insight.advice;

import java.util.List;
import java.util.function.ToDoubleFunction;
import jobstats.energy.gpu.Gres;

/**
 * What earlier runs would not have held under some advice, each by what it did hold.
 *
 * @param limitHours of their time limits, which the scheduler has to plan for
 */
public record Savings(double limitHours, double coreHours, double gpuHours, double gigabyteHours) {
  public static Savings of(Advice advice) {
    ResourceRequest before = advice.job().current();
    ResourceRequest after = advice.advised();
    List<PastRun> runs = advice.job().history().ended();
    ToDoubleFunction<ToDoubleFunction<ResourceRequest>> hours =
        held ->
            held.applyAsDouble(after) >= held.applyAsDouble(before)
                ? 0
                : Math.max(
                    0,
                    runs.stream()
                        .mapToDouble(
                            run ->
                                (held.applyAsDouble(run.asked()) - held.applyAsDouble(after))
                                    * (double) run.seconds()
                                    / 3600)
                        .sum());
    return new Savings(
        Math.max(0, before.seconds() - after.seconds()) / 3600.0 * runs.size(),
        hours.applyAsDouble(ResourceRequest::cpus),
        hours.applyAsDouble(size -> size.gpus() * Gres.share(size.gpuType())),
        hours.applyAsDouble(size -> size.bytes() * size.nodes() / (1 << 30)));
  }
}
