package jobstats.core.posix;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import org.graalvm.nativeimage.c.type.CTypeConversion;

/** The system's log. Unlike syslog(3) it drops a line when the daemon is stuck, and never waits. */
public record Syslog(String program) implements Log {
  private static final int UNIX = 1;
  private static final int DATAGRAM = 2;
  private static final int DAEMON = 3 << 3;

  /** A sockaddr_un on a little-endian machine. */
  private static final String ADDRESS = "\1\0/dev/log\0";

  @Override
  public void write(Level level, String message) {
    int severity =
        switch (level) {
          case DEBUG -> 7;
          case INFO -> 6;
          case WARNING -> 4;
        };
    if (Libc.isLinked()) {
      String head = "<" + (DAEMON + severity) + ">" + program + "[" + ProcessHandle.current().pid();
      send((head + "]: " + Printable.excerpt(message.replace('\n', ' '), 8000)).getBytes(UTF_8));
    }
  }

  private static void send(byte[] line) {
    int socket = Libc.socket(UNIX, DATAGRAM | Libc.NON_BLOCKING | Libc.CLOSE_ON_EXEC, 0);
    if (socket >= 0) {
      try (CTypeConversion.CCharPointerHolder bytes = CTypeConversion.toCBytes(line);
          CTypeConversion.CCharPointerHolder address =
              CTypeConversion.toCBytes(ADDRESS.getBytes(US_ASCII))) {
        Libc.sendto(socket, bytes.get(), line.length, 0, address.get(), ADDRESS.length());
      }
      Libc.close(socket);
    }
  }
}
