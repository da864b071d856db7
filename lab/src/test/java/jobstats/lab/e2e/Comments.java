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
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.lab.cluster.JobRow;
import jobstats.lab.cluster.Sample;
import jobstats.lab.synthetic.SyntheticJob;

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
    return figures(json(document));
  }

  /** Checks a real job's comment against what the exporter served while the job ran. */
  static void assertSummarises(JobRow row, List<Sample> served) {
    assertThat(served).as("the samples of %s", row).isNotEmpty();
    Map<String, Double> expected = new TreeMap<>();
    served.stream()
        .filter(sample -> !sample.metric().contains("power"))
        .collect(Collectors.groupingBy(Comments::path, Collectors.summarizingDouble(Sample::value)))
        .forEach(
            (path, values) ->
                expected.put(
                    path, path.contains("utilization") ? values.getAverage() : values.getMax()));
    expected.put(
        "gpus",
        (double) expected.keySet().stream().filter(path -> path.contains("utilization")).count());
    expected.put("total_time", (double) (row.end() - row.start()));
    assertClose(figures(unpack(row.comment())), expected);
  }

  static void assertSummarises(String comment, SyntheticJob job) {
    assertThat(figures(unpack(comment)))
        .as("job %d", job.id())
        .isEqualTo(figures(SummaryJson.write(job.truth())));
  }

  /** JS1 rounds to one decimal. */
  private static void assertClose(Map<String, Double> actual, Map<String, Double> expected) {
    assertThat(actual).containsOnlyKeys(expected.keySet());
    expected.forEach(
        (path, value) -> assertThat(actual.get(path)).as(path).isCloseTo(value, within(0.0501)));
  }

  private static String path(Sample sample) {
    String key =
        switch (sample.metric()) {
          case "cgroup_cpus" -> "cpus";
          case "cgroup_cpu_total_seconds" -> "total_time";
          case "cgroup_memory_total_bytes" -> "total_memory";
          case "cgroup_memory_rss_bytes" -> "used_memory";
          case "nvidia_gpu_duty_cycle" -> "gpu_utilization";
          case "nvidia_gpu_memory_used_bytes" -> "gpu_used_memory";
          case "nvidia_gpu_memory_total_bytes" -> "gpu_total_memory";
          default -> throw new IllegalArgumentException(sample.metric());
        };
    return "nodes/" + sample.node() + "/" + key + sample.gpu().map(gpu -> "/" + gpu).orElse("");
  }

  private static Map<String, Double> figures(Json document) {
    Map<String, Double> figures = new TreeMap<>();
    document
        .members()
        .forEach(
            (key, value) -> {
              if (value instanceof Json.Obj) {
                figures(value).forEach((path, number) -> figures.put(key + "/" + path, number));
              } else {
                figures.put(key, value.number().orElse(Double.NaN));
              }
            });
    return figures;
  }
}
