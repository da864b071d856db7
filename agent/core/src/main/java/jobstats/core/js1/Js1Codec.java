package jobstats.core.js1;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import jobstats.core.fault.Failure;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** Between JSON and base64 of gzip. */
final class Js1Codec {
  /** Room for 20,000 nodes with eight GPUs each. */
  static final int MAX_INFLATED = 16 << 20;

  private Js1Codec() {}

  static String encode(Json document) {
    GzipParameters parameters = new GzipParameters();
    parameters.setCompressionLevel(9);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GzipCompressorOutputStream(packed, parameters)) {
      gzip.write(JsonWriter.compact(document).getBytes(US_ASCII));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(packed.toByteArray());
  }

  static Json.Obj decode(String payload) {
    byte[] packed = unpack(payload);
    byte[] json = PlainGzip.inflate(packed).orElseGet(() -> inflate(packed));
    if (JsonReader.read(json, "the JS1 summary") instanceof Json.Obj document
        && document.at("nodes") instanceof Json.Obj) {
      return document;
    }
    throw new Failure("the JS1 summary is corrupt: its JSON has no \"nodes\" object");
  }

  private static byte[] unpack(String payload) {
    try {
      return Base64.getDecoder().decode(payload);
    } catch (IllegalArgumentException e) {
      throw new Failure("the JS1 summary is corrupt: it is not base64", e);
    }
  }

  /** Any gzip. This also says what is wrong with one that is corrupt. */
  private static byte[] inflate(byte[] packed) {
    try (InputStream gzip =
        new GZIPInputStream(new ByteArrayInputStream(packed), packed.length + 1)) {
      byte[] json = new byte[Math.min(MAX_INFLATED, 4 * packed.length)];
      int size = 0;
      for (int count; (count = gzip.read(json, size, json.length - size)) >= 0; ) {
        size += count;
        if (size > MAX_INFLATED) {
          throw new Failure(
              "the JS1 summary inflates past the limit of " + (MAX_INFLATED >> 20) + " MiB");
        }
        json =
            size < json.length ? json : Arrays.copyOf(json, Math.min(MAX_INFLATED + 1, 2 * size));
      }
      return Arrays.copyOf(json, size);
    } catch (EOFException e) {
      throw new Failure("the JS1 summary is corrupt: it is cut off", e);
    } catch (IOException e) {
      throw Failure.of("the JS1 summary is corrupt", e);
    }
  }
}
