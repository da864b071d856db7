package jobstats.insight.advice;

import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/**
 * A script to advise on.
 *
 * @param current what a run of it got. In the job of an {@link Advice}, it is what the script gets
 *     now, which only the cluster's settings can tell.
 */
public record AdvisedJob(
    Request request,
    ResourceRequest current,
    JobOwner owner,
    Supplier<String> qos,
    History history) {
  /** The script that {@code request} is of. It has to have run before. */
  public static AdvisedJob of(
      Request request, JobOwner owner, Supplier<String> qos, History history) {
    return new AdvisedJob(
        request,
        history.latest().orElseThrow().asked(),
        request
            .value(Option.ACCOUNT)
            .map(name -> owner.in(name.toLowerCase(Locale.ROOT)))
            .orElse(owner),
        () -> request.value(Option.QOS).orElseGet(qos),
        history);
  }

  public Advice advice(Set<Aspect> aspects, Cluster cluster, Supplier<GpuCatalogue> catalogue) {
    return new Reviser(this, cluster).advise(aspects, catalogue);
  }

  AdvisedJob getting(ResourceRequest now) {
    return new AdvisedJob(request, now, owner, qos, history);
  }
}
