package jobstats.web.page;

import java.util.Optional;
import jobstats.core.json.Fields;
import jobstats.insight.waiting.RecentWaits;
import jobstats.insight.waiting.WhyWaiting;

/** A job of which no attempt to show is in the database, with the waits of similar jobs. */
public record WaitingPage(String cluster, WhyWaiting why, Optional<RecentWaits> waits) {
  public Fields json() {
    Fields fields = why.json().put("cluster", cluster);
    waits.flatMap(RecentWaits::range).ifPresent(range -> fields.put("similar_waits", range.json()));
    return fields;
  }

  /** The path of its JSON. */
  public String api() {
    return "/api/v1" + JobLinks.page(cluster, why.id()).replace("?", "/waiting?");
  }
}
