package jobstats.lab.cluster;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One process, as /proc shows it.
 *
 * @param cpuSeconds its own and those of the children that it has waited for
 */
public record Proc(
    long pid,
    long parent,
    String name,
    double cpuSeconds,
    int nice,
    long session,
    boolean stopped) {
  /** USER_HZ, which Linux fixes for every program. */
  private static final double TICKS_PER_SECOND = 100;

  static List<Proc> all() {
    return ProcessHandle.allProcesses().flatMap(process -> of(process.pid()).stream()).toList();
  }

  /** Empty if the process has ended, even if nobody has waited for it yet. */
  public static Optional<Proc> of(long pid) {
    String stat = read(pid, "stat");
    int nameEnd = stat.lastIndexOf(')');
    if (nameEnd < 0 || stat.charAt(nameEnd + 2) == 'Z') {
      return Optional.empty();
    }
    String[] fields = stat.substring(nameEnd + 2).split(" ", -1);
    long ticks = Arrays.stream(fields, 11, 15).mapToLong(Long::parseLong).sum();
    return Optional.of(
        new Proc(
            pid,
            Long.parseLong(fields[1]),
            stat.substring(stat.indexOf('(') + 1, nameEnd),
            ticks / TICKS_PER_SECOND,
            Integer.parseInt(fields[16]),
            Long.parseLong(fields[3]),
            fields[0].equals("T")));
  }

  String commandLine() {
    return read(pid, "cmdline");
  }

  Map<String, String> environment() {
    return Arrays.stream(read(pid, "environ").split("\0", -1))
        .map(entry -> entry.split("=", 2))
        .filter(entry -> entry.length == 2)
        .collect(Collectors.toMap(entry -> entry[0], entry -> entry[1], (first, _) -> first));
  }

  /** Anonymous memory, which is what a cgroup calls rss. */
  long residentBytes() {
    return statusBytes(pid, "RssAnon");
  }

  /** The process's own peak of resident memory; 0 if it has ended. */
  public static long peakBytes(long pid) {
    return statusBytes(pid, "VmHWM");
  }

  private static long statusBytes(long pid, String key) {
    Matcher line = Pattern.compile("(?m)^" + key + ":\\s*(\\d+) kB").matcher(read(pid, "status"));
    return line.find() ? Long.parseLong(line.group(1)) << 10 : 0;
  }

  private static String read(long pid, String file) {
    try {
      return Files.readString(Path.of("/proc/" + pid, file), StandardCharsets.ISO_8859_1);
    } catch (IOException _) {
      // The process has ended, or is another user's.
      return "";
    }
  }
}
