package jobstats.web.api;

import static jobstats.web.api.Property.text;

/** The operations that describe the server. */
public final class IndexApi {
  public static final Operation ROUTES =
      Operation.of(
          "listRoutes",
          "Lists every route, pages too, and who may use it",
          Schema.object(
                  text("method", "`GET` or `POST`."),
                  text("path", "Below the server's address, with its variable parts in braces."),
                  text("audience", "Such as `anyone`, `user` or `manager`."))
              .list());

  public static final Operation DOCUMENT =
      Operation.of("getOpenApi", "This document", Schema.of("object").described("OpenAPI 3.1."));

  private IndexApi() {}
}
