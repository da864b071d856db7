package jobstats.web.index;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.json.Json;

/**
 * Which of one cluster's ended jobs the index has. It is stored with them.
 *
 * @param updated it has those that ended before this second; 0 before the first look
 * @param runningSince the first start of the jobs that ran then
 * @param filledFrom the batch back to which Slurm's history has been read
 */
record IndexCoverage(long updated, long runningSince, long filledFrom, List<Loss> losses) {
  private static final long NOT_BEGUN = Integer.MAX_VALUE;

  /** The least that {@code PurgeJobAfter} can be. */
  private static final long KEPT_SECONDS = 3600;

  static final IndexCoverage NONE = new IndexCoverage(0, 0, NOT_BEGUN, List.of());

  static IndexCoverage read(Json json) {
    return new IndexCoverage(
        whole(json, "updated"),
        whole(json, "running_since"),
        whole(json, "filled_from"),
        json.at("losses").elements().stream().map(Loss::read).toList());
  }

  static long whole(Json json, String key) {
    return (long)
        json.at(key).number().orElseThrow(() -> new Failure("it has no number as " + key));
  }

  Json json() {
    return Json.object()
        .put("updated", updated)
        .put("running_since", runningSince)
        .put("filled_from", filledFrom)
        .put("losses", Json.objects(losses, Loss::json))
        .build();
  }

  boolean isFilled() {
    return filledFrom == 0;
  }

  /** The jobs since the last look, if that is so long ago that Slurm can have purged some. */
  Optional<Loss> unreadUntil(long now) {
    return Optional.of(new Loss(Math.min(runningSince, updated), updated, now, false))
        .filter(_ -> updated > 0 && now - updated > KEPT_SECONDS);
  }

  IndexCoverage updatedAt(long now, long firstStart) {
    return new IndexCoverage(now, firstStart, filledFrom, losses);
  }

  IndexCoverage filledBackTo(long batch) {
    return new IndexCoverage(updated, runningSince, batch, losses);
  }

  IndexCoverage withLosses(List<Loss> all) {
    return new IndexCoverage(updated, runningSince, filledFrom, all);
  }

  /** With a loss of old jobs, for which Slurm's whole history is read again. */
  IndexCoverage losing(Loss loss) {
    return with(loss).filledBackTo(NOT_BEGUN);
  }

  IndexCoverage with(Loss loss) {
    return withLosses(Stream.concat(losses.stream(), Stream.of(loss)).distinct().toList());
  }
}
