package jobstats.insight.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.insight.diagnosis.IdleRule;
import jobstats.insight.live.LiveView;
import org.junit.jupiter.api.Test;

class IdleSinceTest {
  private static final long START = 1_800_000_000;
  private static final long NOW = START + 3600;

  @Test
  void anOutageIsNotAnAnswer() {
    AtomicBoolean down = new AtomicBoolean(true);
    LongSupplier now =
        () -> {
          if (down.get()) {
            throw new Failure("no answer");
          }
          return NOW;
        };
    LiveView view =
        new LiveView(
            new MadeGpus(MadeGpus.site("").prometheus(), List.of(new double[121]), START, now),
            _ -> IdleRule.DEFAULT);
    Attempt attempt = MadeGpus.attempt("7", START, NOW, 0, 1, "");

    assertThat(view.idleSince(attempt, ZoneOffset.UTC)).isEmpty();
    assertThatThrownBy(() -> view.idleSinceOrFail(attempt, ZoneOffset.UTC)).hasMessage("no answer");
    down.set(false);
    assertThat(view.idleSinceOrFail(attempt, ZoneOffset.UTC).orElseThrow()).contains("idle");
  }
}
