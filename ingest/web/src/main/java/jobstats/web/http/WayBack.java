package jobstats.web.http;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where an error page leads: to the page that the user came from, or else to the one above it.
 *
 * @param target a path under the server's address, with its query
 */
public record WayBack(String target, String label) {
  private static final WayBack HOME = new WayBack("/jobs", "Back to the jobs");

  /** Such as a job's comparison, or the report of a period's usage. */
  private static final Pattern BELOW =
      Pattern.compile("(?:/api/v1)?(/jobs/[^/]+|/usage|/workflows|/bundles)/[^/]+(?:/delete)?");

  /** A path of this server, which no browser takes for another host. */
  private static final Pattern PAGE =
      Pattern.compile("/(?!sign-|api/)[a-z][\\w%+./-]*(\\?[!-~]*)?");

  /**
   * The way back from a page that failed.
   *
   * @param before the page that led to it, if that is one of this server's
   */
  static WayBack of(String path, String query, Optional<String> before) {
    String here = path + query;
    Matcher below = BELOW.matcher(path);
    return before
        .filter(page -> !page.equals(here))
        .or(() -> below.matches() ? Optional.of(below.group(1) + query) : Optional.empty())
        .filter(PAGE.asMatchPredicate())
        .map(page -> new WayBack(page, "Back to where you were"))
        .orElse(HOME);
  }

  /** Whether it is worth offering on the page at this path. */
  public boolean leadsAwayFrom(String path) {
    return !equals(HOME) || !path.equals(target);
  }
}
