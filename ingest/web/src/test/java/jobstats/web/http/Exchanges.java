package jobstats.web.http;

import io.javalin.http.Context;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.web.identity.Caller;
import jobstats.web.identity.Viewer;

/** Makes requests that have only a query and a viewer. */
public final class Exchanges {
  private Exchanges() {}

  public static Exchange of(Viewer viewer, Map<String, List<String>> query) {
    Context context =
        (Context)
            Proxy.newProxyInstance(
                Context.class.getClassLoader(),
                new Class<?>[] {Context.class},
                (_, method, arguments) -> {
                  List<String> values = query.getOrDefault((String) arguments[0], List.of());
                  return method.getName().equals("queryParams")
                      ? values
                      : values.stream().findFirst().orElse(null);
                });
    return new Exchange(context, null, Optional.of(new Caller(viewer, "")));
  }
}
