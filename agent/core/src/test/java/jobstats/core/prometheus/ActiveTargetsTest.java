package jobstats.core.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import jobstats.core.series.Samples;
import jobstats.core.series.Series;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ActiveTargetsTest {
  private static final String ANSWER =
      """
      {"status": "success", "data": {"droppedTargets": [{"labels": {}}], "activeTargets": [
        {"labels": {"instance": "a:9306"}, "scrapePool": "nodes", "scrapeInterval": "5s",
         "lastError": "server returned HTTP status 403 Forbidden"},
        {"labels": {"instance": "b:9306"}, "discoveredLabels": {"__scrape_interval__": "1m30s"},
         "lastError": "unexpected status code returned when scraping \\"http://b\\": 403; expecting 200"},
        {"labels": {"instance": "c:403"}, "lastError": "dial tcp c:403: connection refused"}]}}
      """;

  @Test
  void readsPrometheusAndVictoriaMetrics() throws IOException {
    ActiveTargets active = new ActiveTargets(read(ANSWER), Map.of());

    assertThat(active.targets())
        .map(ActiveTargets.Target::answers403)
        .containsExactly(true, true, false);
    assertThat(active.intervalOf(from("a:9306"))).contains(Duration.ofSeconds(5));
    assertThat(active.intervalOf(from("b:9306"))).contains(Duration.ofSeconds(90));
    assertThat(active.intervalOf(from("c:403"))).isEmpty();
  }

  @Test
  void theConfigurationCountsBeforeTheTargetsHaveFollowedIt() throws IOException {
    Map<String, Duration> raised = Map.of("nodes", Duration.ofSeconds(20));

    for (List<ActiveTargets.Target> listed : List.of(read(ANSWER), read("{}"))) {
      assertThat(new ActiveTargets(listed, raised).intervalOf(from("a:9306")))
          .contains(Duration.ofSeconds(20));
    }
  }

  @Property(seed = "25", tries = 100)
  void anAnswerThatBreaksOffIsNotTakenForAShorterList(
      @ForAll @IntRange(min = 1, max = 400) int length) {
    assertThatIOException().isThrownBy(() -> read(ANSWER.substring(0, length)));
  }

  private static List<ActiveTargets.Target> read(String text) throws IOException {
    return ActiveTargets.readTargets(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  private static List<Series> from(String instance) {
    return List.of(new Series("up", Map.of("instance", instance, "job", "nodes"), Samples.NONE));
  }
}
