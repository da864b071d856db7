package jobstats.web.http;

import java.util.Optional;
import java.util.function.Consumer;
import jobstats.web.api.Operation;
import jobstats.web.identity.Viewer;

/** One thing that can be asked of the server. None exists without saying who may ask. */
public record Route(
    String method,
    String path,
    Audience audience,
    Optional<Operation> operation,
    Consumer<Exchange> handler) {
  /** Who may ask. Which jobs they then see is for {@link Viewer} to say. */
  public enum Audience {
    ANYONE,
    USER,
    MANAGER,
    /** Someone at a shell of the cluster: a key or a session cannot make more of its kind. */
    SHELL
  }

  public Route {
    if (path.startsWith("/api/") && operation.isEmpty()) {
      throw new IllegalArgumentException(
          method + " " + path + " needs an Operation, for openapi.json.");
    }
  }

  public static Route get(String path, Audience audience, Consumer<Exchange> handler) {
    return new Route("GET", path, audience, Optional.empty(), handler);
  }

  public static Route post(String path, Audience audience, Consumer<Exchange> handler) {
    return new Route("POST", path, audience, Optional.empty(), handler);
  }

  public static Route get(
      String path, Audience audience, Operation operation, Consumer<Exchange> handler) {
    return new Route("GET", path, audience, Optional.of(operation), handler);
  }

  public static Route post(
      String path, Audience audience, Operation operation, Consumer<Exchange> handler) {
    return new Route("POST", path, audience, Optional.of(operation), handler);
  }
}
