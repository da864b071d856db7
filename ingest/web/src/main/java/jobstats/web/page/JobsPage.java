package jobstats.web.page;

import java.util.List;
import java.util.Optional;
import jobstats.web.http.Query;
import jobstats.web.usage.Assessed;
import jobstats.web.usage.SearchTotals;

/**
 * A page of the job list.
 *
 * @param breakdown empty while it is being counted
 * @param next the query of the following page
 */
public record JobsPage(
    Filters filters,
    List<Assessed> jobs,
    Optional<SearchTotals> breakdown,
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
