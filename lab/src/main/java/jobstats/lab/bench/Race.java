package jobstats.lab.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jobstats.lab.cluster.Run;

/** The median times of two things that were measured side by side. */
record Race(Duration baseline, Duration subject) {
  private static final int ROUNDS = 40;

  static Race ofMedians(List<Duration> baseline, List<Duration> subject) {
    return new Race(median(baseline), median(subject));
  }

  /**
   * Times two commands in turn, and runs {@code prepare} before each round. hyperfine starts them:
   * the JVM's own cost of starting a process would pull every ratio towards 1.
   */
  static Race run(
      List<String> baseline,
      List<String> subject,
      Map<String, String> environment,
      Runnable prepare) {
    return run(baseline, subject, environment, prepare, ROUNDS);
  }

  static Race run(
      List<String> baseline,
      List<String> subject,
      Map<String, String> environment,
      Runnable prepare,
      int rounds) {
    List<Duration> baselineTimes = new ArrayList<>();
    List<Duration> subjectTimes = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      prepare.run();
      List<Duration> times = inTurn(List.of(baseline, subject), environment);
      baselineTimes.add(times.getFirst());
      subjectTimes.add(times.getLast());
    }
    return ofMedians(baselineTimes, subjectTimes);
  }

  static Duration once(List<String> command, Map<String, String> environment) {
    return inTurn(List.of(command), environment).getFirst();
  }

  private static List<Duration> inTurn(
      List<List<String>> commands, Map<String, String> environment) {
    // The first command only warms hyperfine up.
    List<String> hyperfine =
        new ArrayList<>(
            List.of(
                "hyperfine",
                "--shell=none",
                "--runs=1",
                "--style=none",
                "--export-csv=/dev/stdout",
                "/bin/true"));
    commands.forEach(command -> hyperfine.add(quoted(command)));
    List<String> rows = Run.of(hyperfine, environment, "").checked().strip().lines().toList();
    return rows.subList(rows.size() - commands.size(), rows.size()).stream()
        .map(Race::lastColumn)
        .toList();
  }

  double ratio() {
    return (double) subject.toNanos() / (double) baseline.toNanos();
  }

  private static String quoted(List<String> command) {
    return command.stream()
        .map(word -> "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }

  /** The last column is the longest time, which of one run is its time. */
  private static Duration lastColumn(String row) {
    return Duration.ofNanos(
        Math.round(Double.parseDouble(row.substring(row.lastIndexOf(',') + 1)) * 1e9));
  }

  private static Duration median(List<Duration> times) {
    List<Duration> sorted = times.stream().sorted().toList();
    return sorted.get((sorted.size() - 1) / 2).plus(sorted.get(sorted.size() / 2)).dividedBy(2);
  }
}
