package jobstats.web.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import org.junit.jupiter.api.Test;

class BackgroundTest {
  @Test
  void slowWorkIsDoneOnceAndItsResultWaitsToBeFetched() {
    CompletableFuture<String> slow = new CompletableFuture<>();
    try (Background<String, String> background = new Background<>(1, Duration.ofMillis(20))) {
      assertThat(background.get("key", slow::join)).isEmpty();
      assertThat(background.get("key", () -> "again")).isEmpty();
      slow.complete("first");
      assertThat(
              Stream.generate(() -> background.get("key", () -> "again"))
                  .limit(1000)
                  .flatMap(Optional::stream)
                  .findFirst())
          .contains("first");
    }
  }

  @Test
  void aFailureReachesWhoeverAsks() {
    try (Background<String, String> background = new Background<>(1, Duration.ofMinutes(1))) {
      assertThatThrownBy(
              () ->
                  background.get(
                      "key",
                      () -> {
                        throw new Failure("no database");
                      }))
          .hasMessage("no database");
    }
  }
}
