package jobstats.web.page;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import jobstats.web.identity.ApiKeys;
import jobstats.web.identity.Viewer;

/**
 * A user's API keys.
 *
 * @param made the key that was made just now, which is never shown again
 */
public record KeysPage(URI url, Viewer viewer, List<ApiKeys.Key> keys, Optional<String> made) {
  public String curl() {
    return "curl -u " + viewer.user().name() + " " + url + "/api/v1/jobs";
  }

  /** A key's time, which is stored as 2027-01-31T09:30:00Z. */
  public static String created(ApiKeys.Key key) {
    return key.created().replace("T", " ").replace("Z", " UTC");
  }
}
