package jobstats.core.prometheus;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import jobstats.core.fault.Printable;
import jobstats.core.series.Samples;
import jobstats.core.series.Series;
import org.jspecify.annotations.Nullable;

/** Streams the JSON of a query's answer into series. Samples that are not finite are skipped. */
final class AnswerReader {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(16).maxStringLength(1 << 16).build())
          .build();

  /** A series' labels take about as much memory as this many samples. */
  private static final int SERIES_WEIGHT = 30;

  /** PromQL's remarks on a query, which Thanos and Prometheus 2.48 to 2.53 send as warnings. */
  private static final Pattern ANNOTATION =
      Pattern.compile("^(PromQL (info|warning):|\\d+ more (\\w+ )?annotations omitted)");

  private final SampleScanner scanner;
  private final JsonParser parser;
  private final Samples.Builder samples = new Samples.Builder(1024);

  /** Series of one job and node share their labels and times, which halves the memory. */
  private final Map<Map<String, String>, Series> firstByLabels = new HashMap<>();

  private final Map<String, String> names = new HashMap<>();
  private long room;
  private long lastTime;

  private AnswerReader(SampleScanner scanner, JsonParser parser, long maxSamples) {
    this.scanner = scanner;
    this.parser = parser;
    this.room = maxSamples;
  }

  static List<Series> read(InputStream body, long maxSamples) throws IOException {
    SampleScanner scanner = new SampleScanner(body);
    try (JsonParser parser = FACTORY.createParser(scanner)) {
      return new AnswerReader(scanner, parser, maxSamples).envelope();
    } catch (JsonEOFException _) {
      throw new EOFException("the JSON is cut off");
    } catch (JsonProcessingException | NumberFormatException _) {
      throw nonsense();
    }
  }

  private List<Series> envelope() throws IOException {
    String status = "";
    List<Series> result = null;
    expect(parser.nextToken(), JsonToken.START_OBJECT);
    for (String key; (key = parser.nextFieldName()) != null; ) {
      JsonToken token = parser.nextToken();
      switch (key) {
        case "status" -> status = parser.getText();
        case "data" -> result = data();
        case "error" -> {
          if (token == JsonToken.VALUE_STRING && !parser.getText().isEmpty()) {
            throw new QueryFailure(
                QueryFailure.Remedy.NONE,
                "answered with an error: " + Printable.excerpt(parser.getText(), 200));
          }
        }
        case "warnings" -> {
          while (token == JsonToken.START_ARRAY && parser.nextToken() != JsonToken.END_ARRAY) {
            if (!ANNOTATION.matcher(parser.getText()).find()) {
              throw partial(": " + Printable.excerpt(parser.getText(), 200));
            }
          }
        }
        case "isPartial" -> {
          if (token == JsonToken.VALUE_TRUE) {
            throw partial("");
          }
        }
        default -> parser.skipChildren();
      }
    }
    if (!status.equals("success") || result == null) {
      throw nonsense();
    }
    return result;
  }

  private @Nullable List<Series> data() throws IOException {
    List<Series> result = null;
    expect(parser.currentToken(), JsonToken.START_OBJECT);
    for (String key; (key = parser.nextFieldName()) != null; ) {
      JsonToken token = parser.nextToken();
      if (key.equals("result")) {
        expect(token, JsonToken.START_ARRAY);
        result = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          result.add(series());
        }
      } else {
        parser.skipChildren();
      }
    }
    return result;
  }

  private Series series() throws IOException {
    Map<String, String> labels = new HashMap<>();
    expect(parser.currentToken(), JsonToken.START_OBJECT);
    spend(SERIES_WEIGHT);
    lastTime = Long.MIN_VALUE;
    for (String key; (key = parser.nextFieldName()) != null; ) {
      JsonToken token = parser.nextToken();
      switch (key) {
        case "metric" -> {
          expect(token, JsonToken.START_OBJECT);
          for (String label; (label = parser.nextFieldName()) != null; ) {
            expect(parser.nextToken(), JsonToken.VALUE_STRING);
            spend(parser.getTextLength() / 16);
            labels.put(label, parser.getText());
          }
        }
        case "values" -> {
          expect(token, JsonToken.START_ARRAY);
          scanner.scan(this::add);
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            sample();
          }
        }
        case "value" -> sample();
        default -> parser.skipChildren();
      }
    }
    String name =
        names.computeIfAbsent(
            Objects.requireNonNullElse(labels.remove("__name__"), ""), own -> own);
    Series sibling = firstByLabels.get(labels);
    if (sibling != null) {
      return new Series(name, sibling.labels(), samples.takeBeside(sibling.samples()));
    }
    Series series = new Series(name, labels, samples.take());
    firstByLabels.put(labels, series);
    return series;
  }

  private void sample() throws IOException {
    expect(parser.currentToken(), JsonToken.START_ARRAY);
    JsonToken token = parser.nextToken();
    if (token != JsonToken.VALUE_NUMBER_FLOAT) {
      expect(token, JsonToken.VALUE_NUMBER_INT);
    }
    long time = Math.round(parser.getDoubleValue() * 1000);
    expect(parser.nextToken(), JsonToken.VALUE_STRING);
    add(time, SampleScanner.value(parser.getText()));
    expect(parser.nextToken(), JsonToken.END_ARRAY);
  }

  private void add(long time, double value) {
    if (time < lastTime) {
      throw nonsense();
    }
    spend(1);
    if (Double.isFinite(value) && time > lastTime) {
      samples.add(time, value);
    }
    lastTime = time;
  }

  private void spend(int count) {
    room -= count;
    if (room < 0) {
      throw new QueryFailure(
          QueryFailure.Remedy.SMALLER_QUERY, "sent far more samples than prometheus.sample_budget");
    }
  }

  private static void expect(@Nullable JsonToken found, JsonToken wanted) {
    if (found != wanted) {
      throw nonsense();
    }
  }

  private static QueryFailure partial(String why) {
    return new QueryFailure(QueryFailure.Remedy.RETRY, "marked its answer as partial" + why);
  }

  private static QueryFailure nonsense() {
    return new QueryFailure(
        QueryFailure.Remedy.NONE,
        "answered with something that is not a query's result. Check prometheus.url.");
  }
}
