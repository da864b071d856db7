package jobstats.web.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.web.fault.Refusal;
import org.junit.jupiter.api.Test;

class SlowAnswersTest {
  @Test
  void aSlowRefusalIsWaitedForOnceAndThenKept() {
    Semaphore go = new Semaphore(0);
    AtomicInteger runs = new AtomicInteger();
    Supplier<String> work =
        () -> {
          runs.incrementAndGet();
          go.acquireUninterruptibly();
          throw Refusal.badRequest("too many.");
        };
    try (SlowAnswers<String, String> answers = new SlowAnswers<>(1)) {
      assertThat(JsonWriter.compact(answers.get("a", work).json(_ -> Json.object().build())))
          .isEqualTo("{\"measuring\":true}");
      go.release(3);
      for (int asked = 0; asked < 2; asked++) {
        assertThatThrownBy(answers.get("a", work)::unlessRefused).hasMessage("too many.");
      }
      assertThat(runs).hasValue(1);
    }
  }
}
