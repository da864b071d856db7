package jobstats.web.index;

import java.time.ZoneId;
import java.util.Optional;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.text.Figures;
import jobstats.insight.usage.UsagePeriod;

/**
 * The index may lack jobs that ended from {@code from} up to {@code until}, in seconds since 1970.
 *
 * @param firstStart none of them started earlier
 * @param checked whether the time for which Slurm still had the jobs has been taken off
 */
public record Loss(long firstStart, long from, long until, boolean checked) {
  /** Of any job up to {@code now}. */
  static Loss ofAll(long now) {
    return new Loss(0, 0, now, false);
  }

  static Loss read(Json json) {
    return new Loss(
        IndexCoverage.whole(json, "first_start"),
        IndexCoverage.whole(json, "from"),
        IndexCoverage.whole(json, "until"),
        json.at("checked") == Json.Word.TRUE);
  }

  Fields json() {
    return Json.object()
        .put("first_start", firstStart)
        .put("from", from)
        .put("until", until)
        .put("checked", Json.of(checked));
  }

  /** What remains of it if Slurm has every job that ended from {@code oldest} on. */
  Optional<Loss> checkedAgainst(long oldest) {
    return Optional.of(checked ? this : new Loss(firstStart, from, Math.min(until, oldest), true))
        .filter(loss -> loss.until > loss.from);
  }

  boolean touches(UsagePeriod period) {
    return period.from() < until && period.until() > firstStart;
  }

  String sentence(String cluster, ZoneId zone) {
    return "The figures of %s may lack jobs that ended %s %s: the usage index could not recover %s."
        .formatted(
            cluster,
            from == 0 ? "before" : "between " + Figures.minute(from, zone) + " and",
            Figures.minute(until, zone),
            checked ? "those that Slurm has purged" : "them from its snapshot");
  }
}
