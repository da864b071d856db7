package jobstats.insight.advice;

import java.util.List;
import jobstats.energy.gpu.Gres;

/**
 * What a script's earlier runs would not have held under some advice.
 *
 * @param limitHours of their time limits, which the scheduler has to plan for
 */
public record Savings(double limitHours, double coreHours, double gpuHours, double gigabyteHours) {
  public static Savings of(Advice advice) {
    ResourceRequest before = advice.job().current();
    ResourceRequest after = advice.advised();
    List<PastRun> runs = advice.job().history().ended();
    double hours = runs.stream().mapToDouble(PastRun::seconds).sum() / 3600;
    double cards =
        before.gpus() * Gres.share(before.gpuType()) - after.gpus() * Gres.share(after.gpuType());
    double bytes = before.bytes() * before.nodes() - after.bytes() * after.nodes();
    return new Savings(
        Math.max(0, before.seconds() - after.seconds()) / 3600.0 * runs.size(),
        Math.max(0, before.cpus() - after.cpus()) * hours,
        Math.max(0, cards) * hours,
        Math.max(0, bytes) / (1 << 30) * hours);
  }
}
