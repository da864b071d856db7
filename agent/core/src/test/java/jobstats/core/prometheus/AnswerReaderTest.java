package jobstats.core.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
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
}
