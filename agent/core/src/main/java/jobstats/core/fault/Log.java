package jobstats.core.fault;

import java.io.PrintStream;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Where a program says what it did. */
@FunctionalInterface
public interface Log {
  Log SILENT = (_, _) -> {};

  /** How much a line matters. */
  enum Level {
    DEBUG,
    INFO,
    WARNING
  }

  void write(Level level, String message);

  default void debug(String message) {
    write(Level.DEBUG, message);
  }

  default void info(String message) {
    write(Level.INFO, message);
  }

  default void warn(String message) {
    write(Level.WARNING, message);
  }

  default Log and(Log other) {
    return (level, message) -> {
      write(level, message);
      other.write(level, message);
    };
  }

  /** This log without the lines that matter less than {@code least}. */
  default Log from(Level least) {
    return (level, message) -> {
      if (level.compareTo(least) >= 0) {
        write(level, message);
      }
    };
  }

  /** This log, which says the same thing only once in a minute. */
  default Log withoutRepeats(InstantSource clock) {
    Map<String, Instant> told = new ConcurrentHashMap<>();
    return (level, message) -> {
      Instant now = clock.instant();
      told.values().removeIf(time -> time.plusSeconds(60).isBefore(now));
      if (told.putIfAbsent(message, now) == null) {
        write(level, message);
      }
    };
  }

  static Log to(PrintStream stream, String program) {
    return (_, message) -> stream.println(program + ": " + Printable.lines(message));
  }
}
