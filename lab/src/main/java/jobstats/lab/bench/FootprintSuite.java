package jobstats.lab.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.lab.cluster.Run;
import jobstats.lab.cluster.Site;

/** The footprint of 100 patterns: its time for three years, and how that grows. */
final class FootprintSuite implements Suite {
  private static final int PATTERNS = 100;
  private static final int THREE_YEARS = 26_298;

  @Override
  public List<Figure> run(Rig rig) {
    Site site = rig.install("footprint");
    List<String> oneYear = command(site, THREE_YEARS / 3, "1s");
    List<String> threeYears = command(site, THREE_YEARS, "1s");
    List<String> longRequests = command(site, THREE_YEARS, "1000.5h");
    if (!Run.of(threeYears, Map.of(), "").checked().startsWith(THREE_YEARS + " hours")) {
      throw new Failure("jobstats footprint did not read all the hours");
    }
    Race growth = race(oneYear, threeYears);
    Race duration = race(threeYears, longRequests);
    List<String> json =
        Stream.concat(
                Stream.of("/bin/sh", "-c", "exec \"$@\" -j >/dev/null", "sh"), threeYears.stream())
            .toList();
    return List.of(
        Figure.of("footprint, 3 years of 100 patterns", growth, "1 year")
            .target(
                "under 1 s, at most 3.5x",
                growth.subject().toMillis() < 1000 && growth.ratio() <= 3.5),
        Figure.of("footprint, requests of 1,000 h", duration, "of 1 s")
            .target("at most 1.5x", duration.ratio() <= 1.5),
        Figure.of("footprint -j, all 11 million values", race(threeYears, json), "the table"));
  }

  private static Race race(List<String> baseline, List<String> subject) {
    List<Duration> first = new ArrayList<>();
    List<Duration> second = new ArrayList<>();
    for (int round = 0; round < 5; round++) {
      first.add(Race.once(baseline, Map.of()));
      second.add(Race.once(subject, Map.of()));
    }
    return Race.ofMedians(first, second);
  }

  private static List<String> command(Site site, int hours, String requestDuration) {
    Random random = new Random(1);
    StringBuilder model =
        new StringBuilder(
            "start: 2025-01-01T00:00Z\njob: {request_duration: "
                + requestDuration
                + "}\nusage_patterns:\n");
    for (int pattern = 0; pattern < PATTERNS; pattern++) {
      model
          .append("  - name: p")
          .append(pattern)
          .append("\n    steps: [{name: work, duration: 20m}]\n    hourly_starts: ")
          .append(
              random
                  .ints(hours, 0, 10)
                  .mapToObj(Integer::toString)
                  .collect(Collectors.joining(", ", "[", "]\n")));
    }
    try {
      return List.of(
          site.bin("jobstats").toString(),
          "footprint",
          Files.writeString(site.tree().resolve(hours + "-" + requestDuration + ".yaml"), model)
              .toString());
    } catch (IOException e) {
      throw Failure.of("cannot write the model", e);
    }
  }
}
