package jobstats.core.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jobstats.core.fault.Failure;
import jobstats.core.series.Samples;
import jobstats.core.series.Series;

/** An answer gives finite samples in the order of time, or targets, or is refused. */
public final class PrometheusFuzz {
  private static final int MOST_SAMPLES = 500;

  private PrometheusFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {

    try {
      List<Series> all = AnswerReader.read(new ByteArrayInputStream(input), MOST_SAMPLES);
      for (Series series : all) {
        Samples samples = series.samples();
        for (int i = 0; i < samples.size(); i++) {
          assertThat(samples.value(i)).isFinite();
          assertThat(i == 0 || samples.time(i) > samples.time(i - 1)).isTrue();
        }
      }
      // The network cuts an answer anywhere.
      assertThat(spelling(AnswerReader.read(byteByByte(input), MOST_SAMPLES)))
          .isEqualTo(spelling(all));
    } catch (IOException | Failure e) {
      assertThat(e.getMessage()).isNotBlank();
    }
    try {
      ActiveTargets active =
          new ActiveTargets(ActiveTargets.readTargets(new ByteArrayInputStream(input)), Map.of());
      active
          .intervalOf(active.targets().stream().map(ActiveTargets.Target::up).toList())
          .ifPresent(interval -> assertThat(interval).isPositive());
    } catch (IOException | Failure e) {
      assertThat(e.getMessage()).isNotBlank();
    }
  }

  private static InputStream byteByByte(byte[] input) {
    return new ByteArrayInputStream(input) {
      @Override
      public synchronized int read(byte[] buffer, int offset, int length) {
        return super.read(buffer, offset, Math.min(1, length));
      }
    };
  }

  private static String spelling(List<Series> all) {
    StringBuilder text = new StringBuilder();
    for (Series series : all) {
      text.append(series.name()).append(new TreeMap<>(series.labels()));
      for (int i = 0; i < series.samples().size(); i++) {
        text.append(series.samples().time(i))
            .append(' ')
            .append(series.samples().value(i))
            .append(' ');
      }
    }
    return text.toString();
  }
}
