package jobstats.web.api;

import static jobstats.web.api.CommonKeys.ATTEMPT;
import static jobstats.web.api.CommonKeys.CLUSTER;
import static jobstats.web.api.Property.integer;
import static jobstats.web.api.Property.key;
import static jobstats.web.api.Property.text;

import jobstats.core.json.Json;

/** The operations on signing in. */
public final class SignInApi {
  public static final Operation LINK =
      Operation.of(
              "makeLink",
              "Makes a link that signs a browser in, once",
              Schema.object(
                  text("url", "The link."),
                  integer(
                          "expires_in",
                          "The seconds for which it is good; absent for a plain address.")
                      .optional()))
          .taking(text("job", "The id of a job whose page it is to open."), CLUSTER, ATTEMPT)
          .refusing(404, "The job or the cluster is unknown, or you may not see the job.")
          .refusing(409, "The job never started.")
          .refusingKeys(
              "An API key signs no browser in. Behind a site's own login, it gets the page's plain"
                  + " address instead.");

  public static final Operation KEYS =
      Operation.of(
          "listKeys",
          "Lists your API keys",
          Schema.object(
                  text("id", "The key's first characters."),
                  key(
                      "created",
                      Schema.TEXT.with("format", Json.of("date-time")),
                      "When it was made, in ISO 8601."))
              .list());

  public static final Operation MAKE_KEY =
      Operation.of(
              "makeKey",
              "Makes an API key",
              Schema.object(
                  text("user", "The user name for HTTP Basic."),
                  text("key", "The password. It is never shown again.")))
          .refusingKeys("A key cannot make another.")
          .refusing(409, "You have 20 keys, which is the limit.");

  public static final Operation REVOKE =
      Operation.of(
              "revokeKey",
              "Revokes one of your API keys, or all",
              Schema.object(integer("revoked", "How many those were.")))
          .needing(text("key", "The key's `id`, or `all`."))
          .refusing(404, "You have no such key.");

  private SignInApi() {}
}
