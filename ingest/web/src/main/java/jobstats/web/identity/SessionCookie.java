package jobstats.web.identity;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of a browser's cookie. The browser's name outlives each session, so that a form from
 * before the user signed in again is still good in that browser, and in no other.
 *
 * @param session empty after signing out
 */
public record SessionCookie(String session, String browser) {
  /** How long the browser keeps its name after a session's end. */
  public static final Duration KEPT = Duration.ofDays(30);

  private static final Pattern FORM = Pattern.compile("([0-9a-f]{64}|)\\.([0-9a-f]{64})");

  /** What the browser sent, or else a new browser without a session. */
  public static SessionCookie of(Optional<String> value) {
    return value
        .map(FORM::matcher)
        .filter(Matcher::matches)
        .map(parts -> new SessionCookie(parts.group(1), parts.group(2)))
        .orElseGet(() -> new SessionCookie("", Secrets.fresh()));
  }

  /** The value that gives the same browser another session. */
  public String with(String newSession) {
    return newSession + "." + browser;
  }
}
