package jobstats.web.identity;

import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import jobstats.core.json.Json;
import jobstats.web.fault.Refusal;
import jobstats.web.state.StateDirectory;

/** Users' keys for HTTP Basic. Only their hashes are kept, in one file a user. */
public record ApiKeys(StateDirectory directory, InstantSource clock) {
  static final int MOST_PER_USER = 20;
  private static final int ID_LENGTH = 8;

  /** A key as its owner can list it: by its first characters. */
  public record Key(String id, String created) {}

  public synchronized String create(User user) {
    List<Json> entries = entries(user);
    if (entries.size() >= MOST_PER_USER) {
      throw new Refusal(
          409, "you have " + MOST_PER_USER + " API keys, which is the limit. Revoke one first.");
    }
    String key = Secrets.fresh();
    Json entry =
        Json.object()
            .put("id", key.substring(0, ID_LENGTH))
            .put("user", user.name())
            .put("sha256", Secrets.hash(key))
            .put("created", clock.instant().truncatedTo(ChronoUnit.SECONDS).toString())
            .build();
    directory.writeJson(file(user), Json.array(Stream.concat(entries.stream(), Stream.of(entry))));
    return key;
  }

  public List<Key> list(User user) {
    return entries(user).stream()
        .map(entry -> new Key(field(entry, "id"), field(entry, "created")))
        .toList();
  }

  /** Revokes the key with this id, or {@code all}, and returns how many that were. */
  public synchronized int revoke(User user, String id) {
    List<Json> entries = entries(user);
    List<Json> kept =
        entries.stream()
            .filter(entry -> !id.equals("all") && !id.equals(field(entry, "id")))
            .toList();
    directory.writeJson(file(user), new Json.Arr(kept));
    return entries.size() - kept.size();
  }

  boolean accepts(User user, String key) {
    String hash = Secrets.hash(key);
    return entries(user).stream().anyMatch(entry -> Secrets.same(hash, field(entry, "sha256")));
  }

  /** The name counts too, as a site may give a uid to someone new. */
  private List<Json> entries(User user) {
    return directory.readJson(file(user)).map(Json::elements).orElse(List.of()).stream()
        .filter(entry -> field(entry, "user").equals(user.name()))
        .toList();
  }

  private static String file(User user) {
    return user.uid() + ".json";
  }

  private static String field(Json entry, String key) {
    return entry.at(key).text().orElse("");
  }
}
