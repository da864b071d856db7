package jobstats.web.identity;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.process.Command;
import jobstats.web.fault.Refusal;

/** Checks MUNGE credentials. The daemon itself refuses one that is expired or was seen before. */
public final class Munge {
  private static final Pattern CREDENTIAL = Pattern.compile("MUNGE:[A-Za-z0-9+/=]{1,4000}:");
  private static final Pattern STATUS = Pattern.compile("\\ASTATUS: +(.*) \\(\\d+\\)\n");
  private static final Pattern DECODED =
      Pattern.compile("STATUS: +Success \\(0\\)\nUID: +.* \\((\\d{1,10})\\)\n\n((?s).*)");

  /** unmunge exits with its munge_err_t. From this one on, the fault is the credential's. */
  private static final int EMUNGE_BAD_CRED = 8;

  private final Optional<Path> socket;
  private final Log log;
  private final Semaphore running = new Semaphore(8, true);

  /** Looks for nothing yet: a site may have no MUNGE, or get it back later. */
  public Munge(Optional<Path> socket, Log log) {
    this.socket = socket;
    this.log = log;
  }

  /** The uid of whoever made {@code credential}, if they made it for {@code claim}. */
  long verify(String credential, String claim) {
    if (!CREDENTIAL.matcher(credential).matches()) {
      throw refused("it is malformed");
    }
    Matcher decoded = DECODED.matcher(decode(credential));
    if (!decoded.matches()) {
      throw refused("it has no payload");
    }
    if (!decoded.group(2).equals(claim)) {
      throw refused("it was made for another server or request. Check server.url");
    }
    return Long.parseLong(decoded.group(1));
  }

  private String decode(String credential) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    running.acquireUninterruptibly();
    try {
      unmunge().run(credential, stream -> output.write(stream.readNBytes(8192)));
      return output.toString(StandardCharsets.UTF_8);
    } catch (Failure e) {
      Matcher status = STATUS.matcher(output.toString(StandardCharsets.UTF_8));
      if (status.find()) {
        throw refused(status.group(1).toLowerCase(Locale.ROOT));
      }
      throw e instanceof Command.Failed failed && failed.status() >= EMUNGE_BAD_CRED
          ? refused("it is not valid on this host")
          : unavailable(e);
    } finally {
      running.release();
    }
  }

  private Command unmunge() {
    Path program =
        Command.find("unmunge").orElseThrow(() -> new Failure("unmunge is not installed"));
    List<String> command = new ArrayList<>(List.of(program.toString(), "--keys=STATUS,UID"));
    socket.ifPresent(path -> command.add("--socket=" + path));
    return new Command(command, Map.of(), Duration.ofSeconds(10));
  }

  /** A 401, on which the commands show an API key if they have one. */
  private Refusal unavailable(Failure cause) {
    log.warn("cannot ask munged (server.munge_socket): " + Failure.reason(cause));
    return new Refusal(401, "the server cannot check MUNGE credentials just now.");
  }

  private static Refusal refused(String reason) {
    return new Refusal(401, "the MUNGE credential was refused: " + reason + ".");
  }
}
