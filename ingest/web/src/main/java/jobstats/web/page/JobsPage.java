package jobstats.web.page;

import java.util.List;
import java.util.Optional;
import jobstats.insight.assessment.Assessment;
import jobstats.web.http.Query;
import jobstats.web.usage.SearchTotals;

/**
 * A page of the job list.
 *
 * @param totals empty while it is being counted
 * @param next the query of the following page
 */
public record JobsPage(
    Filters filters,
    List<Assessment> jobs,
    Optional<SearchTotals> totals,
    Optional<Query> next,
    boolean first) {
  public boolean everyone() {
    return filters.query().get("user").equals("*");
  }

  public String title() {
    String user = filters.query().get("user");
    return user.isEmpty() ? "My jobs" : everyone() ? "All jobs" : "Jobs of " + user;
  }
}
