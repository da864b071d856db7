package jobstats.web.usage;

import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.series.Window;
import jobstats.core.summary.Summary;
import jobstats.insight.energy.Energy;
import jobstats.insight.usage.Efficiency;
import jobstats.web.job.VisibleJob;

/** Works out jobs' efficiency and energy from their stored summaries, without Prometheus. */
public record Assessor(Energy energy) {
  /** Asks the source of carbon figures once for all of them. */
  public List<Assessed> stored(List<VisibleJob> entries) {
    if (entries.size() > 1) {
      Window span = Window.around(entries.stream().map(VisibleJob::job).toList());
      energy.carbon().ifPresent(grid -> grid.prefetch(span.first() / 1000, span.last() / 1000 + 1));
    }
    return entries.stream().map(entry -> of(entry, entry.document())).toList();
  }

  Assessed of(VisibleJob entry, Optional<Json.Obj> document) {
    Optional<Summary> summary;
    try {
      summary = document.map(SummaryJson::read);
    } catch (Failure _) {
      return of(entry, Optional.empty());
    }
    return new Assessed(
        entry,
        document,
        summary,
        Efficiency.of(entry.details(), summary),
        energy.bill(entry.job(), document));
  }
}
