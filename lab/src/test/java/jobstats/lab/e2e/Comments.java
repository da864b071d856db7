package jobstats.lab.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.JobRow;
import jobstats.lab.cluster.Sample;
import jobstats.lab.synthetic.SyntheticJob;
import jobstats.lab.truth.Numbers;

/** Packs, unpacks and checks JS1 comments, without the product's codec or arithmetic. */
final class Comments {
  private Comments() {}

  static String pack(String json) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write(json.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "JS1:" + Base64.getEncoder().encodeToString(packed.toByteArray());
  }

  static String unpack(String comment) {
    assertThat(comment).startsWith("JS1:H4sI");
    try (InputStream gzip =
        new GZIPInputStream(
            new ByteArrayInputStream(Base64.getDecoder().decode(comment.substring(4))))) {
      return new String(gzip.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Json json(String text) {
    return JsonReader.read(text, "the output");
  }

  /** Every number of a document by its path, such as {@code nodes/n1/cpus}. */
  static Map<String, Double> figures(String document) {
    return Numbers.of(json(document));
  }

  /** Checks a real job's comment against what the exporter served while the job ran. */
  static void assertSummarises(JobRow row, List<Sample> served) {
    assertThat(served).as("the samples of %s", row).isNotEmpty();
    Map<String, Double> expected = Numbers.ofNodes(served);
    expected.put(
        "gpus",
        (double) expected.keySet().stream().filter(path -> path.contains("utilization")).count());
    expected.put("total_time", (double) (row.end() - row.start()));
    Map<String, Double> stored = figures(unpack(row.comment()));
    Map<String, Double> seen = Numbers.seenTimes(served, row.start());
    // The exporter notes a scrape a moment after Prometheus does.
    seen.forEach(
        (path, seconds) ->
            assertThat(stored.getOrDefault(path, (double) (row.end() - row.start())))
                .as(path)
                .isCloseTo(seconds, within(0.6)));
    stored.keySet().removeAll(seen.keySet());
    assertClose(stored, expected);
  }

  static void assertSummarises(String comment, SyntheticJob job) {
    assertThat(figures(unpack(comment)))
        .as("job %d", job.id())
        .isEqualTo(Numbers.of(SummaryJson.write(job.truth())));
  }

  /** JS1 rounds to one decimal. */
  private static void assertClose(Map<String, Double> actual, Map<String, Double> expected) {
    assertThat(actual).containsOnlyKeys(expected.keySet());
    expected.forEach(
        (path, value) -> assertThat(actual.get(path)).as(path).isCloseTo(value, within(0.0501)));
  }
}
