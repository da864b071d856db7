package jobstats.web.identity;

import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.json.Json;
import jobstats.web.state.StateDirectory;

/**
 * Makes what a form must send back. Its secret is stored, so that a restart spoils no open page.
 */
public final class FormTokens {
  private static final String FILE = "form-secret.json";

  private final String secret;

  public FormTokens(StateDirectory directory, Log log) {
    String fresh = Secrets.fresh();
    Optional<String> stored = Optional.empty();
    try {
      stored =
          directory
              .readJson(FILE)
              .flatMap(Json::text)
              .filter(text -> text.length() == fresh.length());
      if (stored.isEmpty()) {
        directory.writeJson(FILE, Json.of(fresh));
      }
    } catch (Failure e) {
      log.warn("open forms will expire at the next restart: " + Failure.reason(e));
    }
    secret = stored.orElse(fresh);
  }

  /** {@code browser} is empty unless the proof is a session. */
  String of(User user, Caller.Proof proof, String browser) {
    return Secrets.hash(Secrets.hash(secret + " " + user.uid() + " " + proof + " " + browser));
  }
}
