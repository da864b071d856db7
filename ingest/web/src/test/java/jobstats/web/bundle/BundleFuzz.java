package jobstats.web.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import jobstats.core.fault.Failure;

/** An upload opens, or is refused with a message. */
public final class BundleFuzz {
  private BundleFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write(input);
    }
    // The input stands for the upload, and then for the tar file inside it.
    for (byte[] upload : List.of(input, packed.toByteArray())) {
      try {
        assertThat(BundleArchive.read(upload).efficiency().map(Rating::ratio).orElse(0.0))
            .isFinite();
      } catch (Failure e) {
        assertThat(e.getMessage()).isNotBlank();
      }
    }
  }
}
