package jobstats.lab.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import jobstats.lab.cluster.NodeMonthRows;
import jobstats.lab.cluster.Site;

/** The time and memory of {@code jobstats nodes} for a month of a million jobs. */
final class SlowNodesSuite implements Suite {
  private static final int JOBS = 1_000_000;

  @Override
  public List<Figure> run(Rig rig) {
    Rig.progress("adding a million rows");
    NodeMonthRows.add(
        rig.lab(),
        1_000_000,
        JOBS,
        Instant.now().minus(Duration.ofHours(29 * 24 + 20)).getEpochSecond());
    Site site = rig.install("slow-nodes");
    Path output = rig.lab().directory().resolve("nodes.csv");
    Cost cost =
        Cost.of(
            List.of(
                "/bin/sh",
                "-c",
                "exec \"$0\" nodes --format=csv > \"$1\"",
                site.bin("jobstats").toString(),
                output.toString()),
            rig.lab().environment());
    List<String> named =
        rig.lab()
            .run("cut", "-d,", "-f1", output.toString())
            .checked()
            .lines()
            .skip(1)
            .sorted()
            .toList();
    List<String> bad =
        Stream.concat(NodeMonthRows.SLOW.stream(), Stream.of(NodeMonthRows.FAILING))
            .sorted()
            .toList();
    return List.of(
        Figure.of("nodes, a month of 1M jobs", cost.time().toSeconds() + " s"),
        Figure.of("  the peak memory of it or sacct", Math.round(cost.megabytes()) + " MB"),
        Figure.of("  named", String.join(" ", named))
            .target("the three bad nodes", named.equals(bad)));
  }
}
