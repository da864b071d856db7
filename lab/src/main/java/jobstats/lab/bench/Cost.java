package jobstats.lab.bench;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jobstats.lab.cluster.Run;

/**
 * One run of a command.
 *
 * @param megabytes the peak RSS of its largest process
 */
record Cost(Duration time, double megabytes) {
  static Cost of(List<String> command, Map<String, String> environment) {
    List<String> timed =
        Stream.concat(Stream.of("/usr/bin/time", "--format=%M"), command.stream()).toList();
    long began = System.nanoTime();
    Run run = Run.of(timed, environment, "");
    Duration time = Duration.ofNanos(System.nanoTime() - began);
    run.checked();
    return new Cost(time, Long.parseLong(run.err().lines().toList().getLast()) * 1024 / 1e6);
  }
}
