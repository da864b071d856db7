package jobstats.core.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import jobstats.core.series.Series;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnswerReaderTest {
  private static List<Series> read(String warnings) throws IOException {
    String json =
        "{'status':'success','warnings':["
            + warnings
            + "],'data':{'result':[{'metric':{},'value':[1,'2']}]}}";
    return AnswerReader.read(
        new ByteArrayInputStream(json.replace('\'', '"').getBytes(UTF_8)), 1000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "'PromQL info: metric might not be a counter'",
        "'PromQL info: a','PromQL warning: b','3 more annotations omitted'"
      })
  void remarksOnTheQueryLeaveTheAnswerWhole(String warnings) throws IOException {
    assertThat(read(warnings)).singleElement().matches(series -> series.samples().value(0) == 2);
  }

  @Test
  void anyOtherWarningAmongThemMakesItPartial() {
    assertThatThrownBy(() -> read("'PromQL info: a','a store is down'"))
        .hasMessageContaining("partial: a store is down");
  }

  /** With a space before each sample, the JSON parser reads them all. */
  @Test
  void plainAndSpacedSamplesReadAlikeInPiecesOfAnySize() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 300; round++) {
      List<String> samples = new ArrayList<>();
      List<String> expected = new ArrayList<>();
      long time = random.nextLong(2_000_000_000_000L);
      for (int i = random.nextInt(round % 10 == 0 ? 3000 : 8); i > 0; i--) {
        time += random.nextInt(1, 40) * (random.nextBoolean() ? 1000L : 7);
        String value = anyValue(random);
        String seconds = BigDecimal.valueOf(time, 3).stripTrailingZeros().toPlainString();
        samples.add("[" + seconds + ",\"" + value + "\"]");
        if (!value.endsWith("Inf") && !value.equals("NaN")) {
          expected.add(time + " " + Double.parseDouble(value));
        }
      }
      int piece = random.nextInt(1, 200);
      assertThat(readTwice(String.join(",", samples), piece)).isEqualTo(expected);
      assertThat(readTwice(" " + String.join(", ", samples), piece)).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[1,'2'],",
        "[1,'2'][2,'2']",
        "[2,'2'],[1,'2']",
        "[,'2']",
        "[1.,'2']",
        "[1,'']",
        "[1,'.']",
        "[1,'1.2.3']",
        "[1,2]",
        "[1,'2','3']"
      })
  void aBrokenSampleIsNoResult(String samples) {
    assertThatThrownBy(() -> readTwice(samples.replace('\'', '"'), 1000))
        .hasMessageContaining("not a query's result");
  }

  @Test
  void anOddSampleAmongPlainOnesIsRead() throws IOException {
    assertThat(readTwice("[1,\"2\"],[2.0004,\"\\u0033\"],[3e0,\"4\"],[4,\"5\"]", 1000))
        .containsExactly("1000 2.0", "2000 3.0", "3000 4.0", "4000 5.0");
  }

  private static String anyValue(SplittableRandom random) {
    return switch (random.nextInt(8)) {
      case 0 -> List.of("NaN", "+Inf", "-Inf", "0", "-1.5", "1e-07").get(random.nextInt(6));
      case 1 -> Double.toString(random.nextDouble() * Math.pow(10, random.nextInt(-9, 20)));
      default ->
          BigDecimal.valueOf(random.nextLong(1L << random.nextInt(1, 63)), random.nextInt(9))
              .toPlainString();
    };
  }

  /** Reads an answer with two series of these samples, which must come out alike. */
  private static List<String> readTwice(String samples, int piece) throws IOException {
    String one = "{\"metric\":{\"name\":\"[1,\\\"a\\\"]\"},\"values\":[" + samples + "]}";
    String json = "{\"data\":{\"result\":[" + one + "," + one + "]},\"status\":\"success\"}";
    InputStream body =
        new ByteArrayInputStream(json.getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] bytes, int offset, int length) {
            return super.read(bytes, offset, Math.min(length, piece));
          }
        };
    List<List<String>> both =
        AnswerReader.read(body, 100_000).stream()
            .map(Series::samples)
            .map(
                read ->
                    IntStream.range(0, read.size())
                        .mapToObj(i -> read.time(i) + " " + read.value(i))
                        .toList())
            .toList();
    assertThat(both).hasSize(2).containsOnly(both.getFirst());
    return both.getFirst();
  }
}
