package jobstats.core.config;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.TextFile;

/**
 * The time zone that TZ means to the C library, and so to sacct. By itself, Java takes a path or a
 * POSIX rule for a fixed offset, and gives {@code GMT+2} the opposite sign.
 */
public final class LocalZone {
  private static final String ZONE_FILES = "/usr/share/zoneinfo";
  private static final Pattern FIXED_OFFSET =
      Pattern.compile("(?:[A-Za-z]{3,}|<[^>]+>)([-+]?)(0?\\d|1[0-4])(?::([0-5]\\d))?");

  private LocalZone() {}

  /** Makes it the default zone of this process, or fails if TZ names none. */
  public static void adopt() {
    String tz = System.getenv("TZ");
    if (tz != null) {
      TimeZone.setDefault(TimeZone.getTimeZone(of(tz)));
    }
  }

  /** Whatever TZ says. */
  public static ZoneId ofHost() {
    return ofFile("/etc/localtime").orElseGet(ZoneId::systemDefault);
  }

  static ZoneId of(String tz) {
    String name = tz.startsWith(":") ? tz.substring(1) : tz;
    return named(name.isEmpty() || name.equalsIgnoreCase("utc") ? "UTC" : name)
        .or(() -> ofFile(name))
        .or(() -> ofRule(name))
        .orElseThrow(
            () ->
                new Failure(
                    "TZ="
                        + Printable.quoted(tz)
                        + " is no known time zone. Set it to a name such as Europe/Berlin, or"
                        + " unset it."));
  }

  private static Optional<ZoneId> named(String name) {
    return Optional.of(name).filter(ZoneId.getAvailableZoneIds()::contains).map(ZoneId::of);
  }

  /** By the name of the file that it leads to, or by its rule if it is a copy. */
  private static Optional<ZoneId> ofFile(String name) {
    try {
      Path file = Path.of(ZONE_FILES).resolve(name).toRealPath();
      return named(file.toString().replaceFirst(".*/zoneinfo[^/]*/(posix/|right/)?", ""))
          .or(() -> ruleIn(file).flatMap(LocalZone::ofRule));
    } catch (IOException | InvalidPathException _) {
      return Optional.empty();
    }
  }

  /** A rule with summer time stands for the zone that has followed it the longest. */
  private static Optional<ZoneId> ofRule(String rule) {
    Matcher fixed = FIXED_OFFSET.matcher(rule);
    if (fixed.matches()) {
      // POSIX counts westwards.
      int sign = fixed.group(1).equals("-") ? 1 : -1;
      int minutes = Integer.parseInt(Objects.requireNonNullElse(fixed.group(3), "0"));
      return Optional.of(
          ZoneOffset.ofHoursMinutes(sign * Integer.parseInt(fixed.group(2)), sign * minutes));
    }
    return ZoneId.getAvailableZoneIds().stream()
        .filter(name -> ruleIn(Path.of(ZONE_FILES, name)).equals(Optional.of(rule)))
        .sorted(Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()))
        .map(ZoneId::of)
        .filter(zone -> !zone.getRules().getTransitions().isEmpty())
        .min(
            Comparator.comparing(
                zone -> zone.getRules().getTransitions().getLast().getDateTimeAfter().getYear()));
  }

  /** The last line of a zone's file is its present rule, in POSIX's spelling. */
  private static Optional<String> ruleIn(Path file) {
    try {
      String text = TextFile.latin1(file, 1 << 16);
      return text.startsWith("TZif") ? text.lines().reduce((_, last) -> last) : Optional.empty();
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}
