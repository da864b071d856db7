package jobstats.core.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import jobstats.core.fault.Failure;
import org.junit.jupiter.api.Test;

class BackgroundTest {
  @Test
  void theCallerGoesOnWhileItWorks() {
    CompletableFuture<String> fromCaller = new CompletableFuture<>();
    Background<String> work = Background.start(fromCaller::join);
    fromCaller.complete("done");
    assertThat(work.get()).isEqualTo("done");
  }

  @Test
  void aFailureReachesTheCallerAsItWas() {
    Failure failure = new Failure("sacct failed");
    Background<String> work =
        Background.start(
            () -> {
              throw failure;
            });
    assertThatThrownBy(work::get).isSameAs(failure);
  }
}
