package jobstats.web.bundle;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.config.ServerConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.TextFile;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;

/** A bundle's tar.gz. It is read in memory, and never unpacked to disk. */
public final class BundleArchive {
  public static final int MAX_BYTES = ServerConfig.MAX_UPLOAD_MIB << 20;
  static final int MAX_INFLATED = 64 << 20;
  static final int MAX_ENTRIES = 2000;
  private static final int MAX_JSON = 16 << 20;

  /** Long names and PAX headers are read whole, before an entry is seen. */
  private static final int MAX_HEADER = 64 << 10;

  private static final Set<Byte> PLAIN =
      Set.of(TarConstants.LF_NORMAL, TarConstants.LF_OLDNORM, TarConstants.LF_DIR);

  private BundleArchive() {}

  /** Reads a tar.gz, or one estat or eprofile file by itself. */
  public static Bundle read(byte[] upload) {
    if (upload.length > MAX_BYTES) {
      throw new Failure("the bundle is larger than " + (MAX_BYTES >> 20) + " MiB");
    }
    if (!GzipCompressorInputStream.matches(upload, upload.length)) {
      String text = TextFile.decode(upload);
      if (!text.stripLeading().startsWith("{")) {
        throw new Failure("this is neither a .tar.gz bundle nor an estat or eprofile file");
      }
      Json file = JsonReader.read(text, "the file");
      return BundleJson.read(file, file);
    }
    try (Capped inflated =
            new Capped(new GzipCompressorInputStream(new ByteArrayInputStream(upload)));
        TarArchiveInputStream tar = new TarArchiveInputStream(inflated, "UTF-8")) {
      return read(tar, inflated);
    } catch (IOException
        | IllegalArgumentException
        | IndexOutOfBoundsException
        | StackOverflowError e) {
      // Commons Compress recurses for each header that only describes the next one.
      throw new Failure("the bundle is not a whole .tar.gz file", e);
    }
  }

  private static Bundle read(TarArchiveInputStream tar, Capped inflated) throws IOException {
    Map<String, Json> files = new HashMap<>();
    for (int count = 1; ; count++) {
      inflated.allow(MAX_HEADER);
      TarArchiveEntry entry = tar.getNextEntry();
      if (entry == null) {
        return BundleJson.read(
            files.getOrDefault("estat", Json.Word.NULL),
            files.getOrDefault("eprofile", Json.Word.NULL));
      }
      check(entry, count);
      inflated.allow(entry.getSize());
      String name = entry.getName().substring(entry.getName().lastIndexOf('/') + 1);
      // macOS adds a ._ twin of each file.
      Optional<String> kind =
          Stream.of("estat", "eprofile")
              .filter(
                  k -> name.contains(k) && !name.startsWith(".") && name.matches(".*\\.(txt|json)"))
              .findFirst();
      if (kind.isEmpty()) {
        tar.transferTo(OutputStream.nullOutputStream());
      } else if (entry.getSize() > MAX_JSON) {
        throw new Failure(
            "the bundle's " + kind.get() + " file is larger than " + (MAX_JSON >> 20) + " MiB");
      } else if (files.put(
              kind.get(),
              JsonReader.read(
                  TextFile.decode(tar.readAllBytes()), "the bundle's " + kind.get() + " file"))
          != null) {
        throw new Failure(
            "the bundle has more than one " + kind.get() + " file. Upload one job at a time.");
      }
    }
  }

  private static void check(TarArchiveEntry entry, int count) {
    String name = entry.getName();
    if (count > MAX_ENTRIES) {
      throw new Failure("the bundle has more than " + MAX_ENTRIES + " entries");
    }
    if (name.startsWith("/") || List.of(name.split("[/\\\\]", -1)).contains("..")) {
      throw new Failure(
          "the bundle's entry " + Printable.quoted(name) + " points outside the bundle");
    }
    if (!PLAIN.contains(entry.getLinkFlag()) || entry.isSparse()) {
      throw new Failure(
          "the bundle's entry " + Printable.quoted(name) + " is a link or a special file");
    }
  }

  /** Packs files by name, in their order. */
  static byte[] write(Map<String, byte[]> files, Instant time) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar =
        new TarArchiveOutputStream(new GzipCompressorOutputStream(bytes), "UTF-8")) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
        entry.setSize(file.getValue().length);
        entry.setModTime(time.getEpochSecond() * 1000);
        tar.putArchiveEntry(entry);
        tar.write(file.getValue());
        tar.closeArchiveEntry();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Refuses to inflate more than it was just allowed, and more than the limit in all. */
  private static final class Capped extends InputStream {
    private final InputStream in;
    private long total;
    private long allowed;

    Capped(InputStream in) {
      this.in = in;
    }

    void allow(long bytes) {
      if (bytes > MAX_INFLATED - total) {
        throw new Failure("the bundle unpacks to more than " + (MAX_INFLATED >> 20) + " MiB");
      }
      allowed = total + bytes;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = in.read(bytes, offset, length);
      total += Math.max(0, count);
      if (total > allowed) {
        throw new Failure("the bundle has a header of more than " + (MAX_HEADER >> 10) + " KiB");
      }
      return count;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
