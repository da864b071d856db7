package jobstats.web.http;

/**
 * A page that stands in for one that cannot be shown.
 *
 * @param repeatable whether asking again changes nothing
 */
public record ProblemPage(Problem problem, WayBack back, boolean repeatable) {
  private static final long RETRY_SECONDS = 5;

  /** It asks again while the server recovers, or until the user signs in in another tab. */
  public long refreshSeconds(Frame frame) {
    boolean passing =
        problem.status() == 503 || (problem.status() == 401 && !frame.path().equals("/sign-in"));
    return repeatable && passing ? RETRY_SECONDS : 0;
  }
}
