package jobstats.web.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import org.junit.jupiter.api.Test;

class SlowResultsTest {
  @Test
  void slowWorkIsDoneOnceAndItsResultWaitsToBeFetched() {
    CompletableFuture<String> slow = new CompletableFuture<>();
    try (SlowResults<String, String> results = new SlowResults<>(1, Duration.ofMillis(20))) {
      assertThat(results.get("key", slow::join)).isEmpty();
      assertThat(results.get("key", () -> "again")).isEmpty();
      slow.complete("first");
      assertThat(
              Stream.generate(() -> results.get("key", () -> "again"))
                  .limit(1000)
                  .flatMap(Optional::stream)
                  .findFirst())
          .contains("first");
    }
  }

  @Test
  void aFailureReachesWhoeverAsks() {
    try (SlowResults<String, String> results = new SlowResults<>(1, Duration.ofMinutes(1))) {
      assertThatThrownBy(
              () ->
                  results.get(
                      "key",
                      () -> {
                        throw new Failure("no database");
                      }))
          .hasMessage("no database");
    }
  }
}
