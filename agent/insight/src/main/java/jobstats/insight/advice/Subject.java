package jobstats.insight.advice;

import jobstats.core.job.JobDetails;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/**
 * A script to advise on.
 *
 * @param size what it gets now
 */
public record Subject(Request request, Size size, String account, String qos, History history) {
  /** The script that {@code request} is of. It has to have run before. */
  public static Subject of(Request request, JobDetails latest, History history) {
    return new Subject(
        request,
        history.latest().orElseThrow().size().changedBy(request),
        request.value(Option.ACCOUNT).orElse(latest.account()),
        request.value(Option.QOS).orElse(latest.qos()),
        history);
  }
}
