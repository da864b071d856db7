package jobstats.web.upload;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import jobstats.core.config.ServerConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.web.bundle.Bundle;
import jobstats.web.bundle.BundleArchive;
import jobstats.web.fault.Refusal;
import jobstats.web.identity.User;
import jobstats.web.state.ConcurrencyLimit;
import jobstats.web.state.StateDirectory;

/** Each user's uploads, which nobody else sees. They are kept as they came, and never unpacked. */
public final class Uploads {
  static final int MOST_PER_USER = 200;
  private static final String ENTRY = ".json";
  private static final String CONTENT = ".bundle";

  private final StateDirectory root;
  private final ServerConfig.UploadLimits limits;
  private final InstantSource clock;

  /** The largest bundle takes a good part of the heap while it is read. */
  private final ConcurrencyLimit reading = new ConcurrencyLimit(1);

  private final Cache<String, Bundle> recent =
      Caffeine.newBuilder()
          .maximumWeight(1_000_000)
          .weigher(
              (String _, Bundle bundle) ->
                  1000
                      + 20 * (bundle.devices().size() + bundle.phases().size())
                      + bundle.watts().values().stream().mapToInt(List::size).sum())
          .expireAfterAccess(Duration.ofMinutes(5))
          .build();

  /** Supplies an upload's bytes, which are read only when it is their turn. */
  @FunctionalInterface
  public interface Content {
    InputStream open() throws IOException;
  }

  public Uploads(StateDirectory root, ServerConfig.UploadLimits limits, InstantSource clock) {
    this.root = root;
    this.limits = limits;

    this.clock = clock;
  }

  public ServerConfig.UploadLimits limits() {
    return limits;
  }

  /** The newest first. */
  public synchronized List<Upload> list(User user) {
    if (Files.notExists(root.path().resolve(Long.toString(user.uid())))) {
      return List.of();
    }
    StateDirectory own = directory(user);
    return own.names().stream()
        .filter(name -> name.endsWith(ENTRY))
        .flatMap(
            name ->
                own.readJson(name).map(json -> Upload.of(name.replace(ENTRY, ""), json)).stream())
        .sorted(Comparator.comparing(Upload::kept).reversed().thenComparing(Upload::id))
        .toList();
  }

  /** The same, once the entries of an earlier release have been completed from their bundles. */
  public List<Upload> listWhole(User user) {
    return list(user).stream().map(one -> one.whole() ? one : completed(user, one)).toList();
  }

  public Upload find(User user, String id) {
    return list(user).stream()
        .filter(upload -> upload.id().equals(id))
        .findFirst()
        .orElseThrow(() -> Refusal.notFound("you have no such bundle."));
  }

  /** Checks a bundle, and only then keeps it. */
  public Upload keep(User user, String fileName, long size, Content content) {
    if (size > limits.largest()) {
      throw new Refusal(
          413, "that is larger than the limit of " + (limits.largest() >> 20) + " MB.");
    }
    return reading.take(
        () -> {
          byte[] bytes = bytes(content);
          Optional<Upload> same = twin(user, Printable.excerpt(fileName, 100), bytes);
          if (same.isPresent()) {
            return same.get();
          }
          Bundle bundle = Refusal.unless(() -> BundleArchive.read(bytes));
          Upload upload =
              Upload.of(
                  UUID.randomUUID().toString(),
                  Printable.excerpt(fileName, 100),
                  bytes.length,
                  clock.instant(),
                  bundle);
          store(user, upload, bytes);
          return upload;
        });
  }

  public Bundle read(User user, Upload upload) {
    Bundle bundle = recent.getIfPresent(upload.id());
    if (bundle == null) {
      Path file = content(user, upload);
      bundle = reading.take(() -> BundleArchive.read(bytes(() -> Files.newInputStream(file))));
      recent.put(upload.id(), bundle);
    }
    return bundle;
  }

  public synchronized void delete(User user, Upload upload) {
    // The content goes first, so that a crash leaves nothing that its owner cannot see.
    directory(user).delete(upload.id() + CONTENT);
    directory(user).delete(upload.id() + ENTRY);
    recent.invalidate(upload.id());
  }

  private Upload completed(User user, Upload old) {
    try {
      Upload whole = Upload.of(old.id(), old.fileName(), old.bytes(), old.kept(), read(user, old));
      synchronized (this) {
        if (Files.exists(content(user, old))) {
          directory(user).writeJson(old.id() + ENTRY, whole.json());
        }
      }
      return whole;
    } catch (Failure _) {
      // It stays in the list, where its owner can delete it.
      return old;
    }
  }

  /** The same file under the same name, as a second click sends it. */
  private Optional<Upload> twin(User user, String fileName, byte[] bytes) {
    return list(user).stream()
        .filter(upload -> upload.fileName().equals(fileName) && upload.bytes() == bytes.length)
        .filter(
            upload ->
                Files.exists(content(user, upload))
                    && Arrays.equals(
                        bytes, bytes(() -> Files.newInputStream(content(user, upload)))))
        .findFirst();
  }

  private Path content(User user, Upload upload) {
    return directory(user).path().resolve(upload.id() + CONTENT);
  }

  private synchronized void store(User user, Upload upload, byte[] bytes) {
    requireRoom(user, bytes.length);
    directory(user).writeJson(upload.id() + ENTRY, upload.json());
    try {
      directory(user).write(upload.id() + CONTENT, bytes);
    } catch (Failure e) {
      delete(user, upload);
      throw e;
    }
  }

  private void requireRoom(User user, long size) {
    List<Upload> kept = list(user);
    if (kept.size() >= MOST_PER_USER
        || kept.stream().mapToLong(Upload::bytes).sum() + size > limits.quota()) {
      throw new Refusal(
          413,
          "that would pass your quota of "
              + (limits.quota() >> 20)
              + " MB or "
              + MOST_PER_USER
              + " bundles. Delete some first.");
    }
  }

  private StateDirectory directory(User user) {
    return root.child(Long.toString(user.uid()));
  }

  private static byte[] bytes(Content content) {
    try (InputStream in = content.open()) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw Failure.of("cannot read the bundle", e);
    }
  }
}
