package jobstats.core.js1;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import jobstats.core.fault.Failure;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class Js1Test {
  private static final String DOCUMENT =
      "{\"nodes\":{\"n1\":{\"total_time\":8591.7,\"cpus\":1}},\"total_time\":9000,\"gpus\":0}";

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new java.util.zip.GZIPOutputStream(packed)) {
      out.write(text.getBytes(UTF_8));
    }
    return packed.toByteArray();
  }

  private static Js1 packed(byte[] bytes) {
    return new Js1(Base64.getEncoder().encodeToString(bytes));
  }

  @Test
  void writesCompactJsonThatAnyGzipReads() throws IOException {
    String comment = Js1.of(JsonReader.read(DOCUMENT, "it")).toString();
    assertThat(comment).matches("JS1:H4sI[A-Za-z0-9+/]+=*");
    assertThat(comment.length() % 4).isZero();
    try (InputStream in =
        new java.util.zip.GZIPInputStream(
            new ByteArrayInputStream(Base64.getDecoder().decode(comment.substring(4))))) {
      assertThat(new String(in.readAllBytes(), UTF_8)).isEqualTo(DOCUMENT);
    }
  }

  @Test
  void findsItselfInPaddedTextButNotInASitesOwn() {
    assertThat(Js1.in("     JS1:Short \n")).contains(Js1.SHORT);
    assertThat(Js1.in("JS1:None")).contains(Js1.NONE);
    assertThat(List.of("", "JS2:abc", "budget=7 JS1:Short", "js1:short"))
        .allMatch(text -> Js1.in(text).isEmpty());
  }

  @Test
  void fitsTheColumnUpToItsLastByte() {
    assertThat(new Js1("A".repeat(65_531)).fitsColumn()).isTrue();
    assertThat(new Js1("A".repeat(65_532)).fitsColumn()).isFalse();
  }

  @Test
  void saysHowItIsCorrupt() throws IOException {
    byte[] good = gzip(DOCUMENT);
    Map.of(
            new Js1("H4sI*!"),
            "it is not base64",
            packed(Arrays.copyOf(good, good.length / 2)),
            "it is cut off",
            packed(DOCUMENT.getBytes(UTF_8)),
            "is corrupt",
            packed(gzip("{\"nodes\":{")),
            "is not valid JSON",
            packed(gzip(DOCUMENT + "{}")),
            "has text after its JSON",
            packed(gzip("[]")),
            "has no \"nodes\" object",
            packed(gzip("[".repeat(100_000))),
            "nesting depth")
        .forEach(
            (comment, reason) ->
                assertThatThrownBy(comment::document)
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining(reason));
  }

  @Test
  void inflatesUpTo16Mebibytes() throws IOException {
    String full = DOCUMENT + " ".repeat((16 << 20) - DOCUMENT.length());
    assertThat(JsonWriter.compact(packed(gzip(full)).document())).isEqualTo(DOCUMENT);
    assertThatThrownBy(packed(gzip(full + " "))::document)
        .hasMessage("the JS1 summary inflates past the limit of 16 MiB");
  }

  @Test
  void neverReadsAPieceOfItself() throws IOException {
    byte[] whole = gzip(DOCUMENT);
    for (int length = 0; length < whole.length; length++) {
      assertThatThrownBy(packed(Arrays.copyOf(whole, length))::document)
          .isInstanceOf(Failure.class);
    }
  }

  @Property(seed = "1")
  void aChangedByteGivesAFailureOrTheSameSummary(
      @ForAll @IntRange(max = 500) int place, @ForAll byte value) throws IOException {
    byte[] bytes = gzip(DOCUMENT);
    bytes[place % bytes.length] = value;
    try {
      assertThat(JsonWriter.compact(packed(bytes).document())).isEqualTo(DOCUMENT);
    } catch (Failure e) {
      assertThat(e).hasMessageStartingWith("the JS1 summary is corrupt");
    }
  }

  @Property(seed = "2")
  void readsBackWhatItWrote(@ForAll Map<String, Long> cpus) {
    Fields nodes = Json.object();
    cpus.forEach((name, count) -> nodes.put(name, Json.object().put("cpus", count)));
    Json document = Json.object().put("nodes", nodes).build();
    assertThat(Js1.in(Js1.of(document).toString()).orElseThrow().document()).isEqualTo(document);
  }
}
