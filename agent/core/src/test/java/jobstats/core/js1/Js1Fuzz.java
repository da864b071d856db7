package jobstats.core.js1;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import jobstats.core.fault.Failure;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;

/** A comment either opens, and then survives a round trip, or is refused with a message. */
public final class Js1Fuzz {
  private Js1Fuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write(input);
    }
    // The input stands for each layer in turn: the base64, the gzip and the JSON.
    for (String payload :
        List.of(
            new String(input, UTF_8),
            Base64.getEncoder().encodeToString(input),
            Base64.getEncoder().encodeToString(packed.toByteArray()))) {
      Json.Obj document;
      try {
        document = new Js1(payload).document();
      } catch (Failure _) {
        continue;
      }
      assertThat(Js1.of(document).document()).isEqualTo(document);
      assertThat(JsonWriter.sorted(SummaryJson.write(SummaryJson.read(document))))
          .contains("nodes");
    }
  }
}
