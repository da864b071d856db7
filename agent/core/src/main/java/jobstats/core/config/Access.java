package jobstats.core.config;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The files and headers that let a client into a server. Nothing is opened until it is needed. */
public record Access(
    Optional<Path> caFile,
    Optional<Path> certFile,
    Optional<Path> keyFile,
    Optional<String> username,
    Optional<Path> passwordFile,
    Optional<Path> bearerTokenFile,
    Map<String, String> headers) {

  /** For a server that needs no secret from a file. */
  public static Access trusting(Optional<Path> caFile, Map<String, String> headers) {
    Optional<Path> none = Optional.empty();
    return new Access(caFile, none, none, Optional.empty(), none, none, headers);
  }

  static Access of(Setting server, Setting auth) {
    auth.withKeys("username", "password_file", "bearer_token_file", "cert_file", "key_file");
    if (auth.get("username").isSet() != auth.get("password_file").isSet()) {
      throw auth.error("needs username and password_file together");
    }
    if (auth.get("cert_file").isSet() != auth.get("key_file").isSet()) {
      throw auth.error("needs cert_file and key_file together");
    }
    if (auth.get("username").isSet() && auth.get("bearer_token_file").isSet()) {
      throw auth.error("has both a username and a bearer_token_file. Keep one.");
    }
    server
        .get("headers")
        .entries()
        .forEach(
            (name, value) -> {
              if (!name.matches("[A-Za-z0-9_-]+") || !value.text("").matches("[ -~]*")) {
                throw value.error("is not a valid HTTP header");
              }
            });
    return new Access(
        server.get("ca_file").optionalFile(),
        auth.get("cert_file").optionalFile(),
        auth.get("key_file").optionalFile(),
        auth.get("username").ifSet(Setting::text),
        auth.get("password_file").optionalFile(),
        auth.get("bearer_token_file").optionalFile(),
        server.get("headers").textsByKey());
  }
}
