package jobstats.web.page;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import jobstats.insight.usage.UsageGroup;
import jobstats.insight.usage.UsageKey;
import jobstats.web.http.Query;

/** Where the pages of usage lead. Each link keeps what it does not change of {@code query}. */
public record UsageLinks(Query query) {
  /**
   * The argument that holds a link to the page's subject, whatever becomes of the viewer's rights.
   */
  public static final String SUBJECT = "of";

  /** {@code part} is empty for the page itself, or such as {@code /report}. */
  public String to(String part) {
    return "/usage" + part + query.text();
  }

  public UsageLinks with(String argument, String value) {
    return new UsageLinks(query.with(argument, value));
  }

  /** The table, at its place on the page. */
  public String groups() {
    return to("") + "#groups";
  }

  /** What stays when the viewer switches between their own usage and all that they manage. */
  public Query ofAnyone() {
    return with("exact_account", "").regrouped().query();
  }

  /** A page of a group's jobs, of which the first is 1. */
  public String jobs(UsageGroup group, long page) {
    UsageLinks links = with("page", page > 1 ? Long.toString(page) : "");
    if (group.keys().isEmpty()) {
      return links.to("/jobs");
    }
    // A query has each argument once, and none that is empty, as a group's name can be.
    return links
            .with("by", group.keys().stream().map(UsageKey::key).collect(Collectors.joining(",")))
            .to("/jobs")
        + group.names().stream()
            .map(name -> "&group=" + URLEncoder.encode(name, StandardCharsets.UTF_8))
            .collect(Collectors.joining());
  }

  /** For another selection, in the grouping that suits it. */
  UsageLinks regrouped() {
    return with("account_level", "").with("by", "").with(SUBJECT, "");
  }
}
