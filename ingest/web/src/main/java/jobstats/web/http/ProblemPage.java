package jobstats.web.http;

import java.net.URI;
import java.util.Optional;

/**
 * A page that stands in for one that cannot be shown.
 *
 * @param repeatable whether asking again changes nothing
 * @param siteLogin where the site's own login signs users in, if it does
 */
public record ProblemPage(
    Problem problem, WayBack back, boolean repeatable, Optional<URI> siteLogin) {
  private static final long RETRY_SECONDS = 5;

  /** It asks again while the server recovers, or until the user signs in in another tab. */
  public long refreshSeconds(Frame frame) {
    boolean passing =
        problem.status() == 503 || (problem.status() == 401 && !frame.path().equals("/sign-in"));
    return repeatable && passing ? RETRY_SECONDS : 0;
  }
}
