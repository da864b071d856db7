package jobstats.web.page;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import jobstats.insight.usage.UsageGroup;
import jobstats.insight.usage.UsageKey;
import jobstats.web.http.Query;

/** Where the pages of usage lead. Each link keeps what it does not change of {@code query}. */
public record UsageLinks(Query query) {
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

  /** The usage of a user, or without one of all that the viewer manages. */
  public String view(String user) {
    return with("user", user).with("account", "").with("exact_account", "").regrouped().to("");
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

  /** In the grouping that suits its selection. */
  UsageLinks regrouped() {
    return with("account_level", "").with("by", "");
  }
}
