package jobstats.core.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import jobstats.core.fault.Failure;
import org.mozilla.universalchardet.ReaderFactory;

/** Reads files as text, up to a limit on their size. */
public final class TextFile {
  private TextFile() {}

  /** A file that a person saved, in whatever encoding, with plain line feeds. */
  public static String read(Path file, int maxBytes) {
    return decode(bytes(file, maxBytes));
  }

  /** A file that a program wrote. */
  public static String readUtf8(Path file, int maxBytes) {
    return new String(bytes(file, maxBytes), UTF_8);
  }

  /**
   * The start of a file with a character for each byte, so that it can be written again exactly.
   */
  public static String latin1(Path file, int maxBytes) {
    return new String(head(file, maxBytes), StandardCharsets.ISO_8859_1);
  }

  /** A file that is part of the program, beside {@code owner}. */
  public static String resource(Class<?> owner, String name) {
    try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw Failure.of("cannot read the built-in " + name, e);
    }
  }

  /** The one line of a file that holds a password or a token. */
  public static String secret(Path file) {
    String secret = readUtf8(file, 64 << 10).replace("\ufeff", "").strip();
    if (secret.lines().count() != 1 || secret.contains("\0")) {
      throw new Failure(file + " must hold exactly one line in UTF-8: the secret");
    }
    return secret;
  }

  /** Like {@link #read}, for a file's bytes. */
  public static String decode(byte[] bytes) {
    try (Reader text = ReaderFactory.createBufferedReader(bytes, UTF_8)) {
      return text.readAllAsString().replace("\r\n", "\n").replace('\r', '\n');
    } catch (IOException | IllegalArgumentException e) {
      throw new Failure("a file is in an encoding that cannot be read. Save it as UTF-8.", e);
    }
  }

  private static byte[] bytes(Path file, int maxBytes) {
    byte[] bytes = head(file, maxBytes + 1);
    if (bytes.length > maxBytes) {
      throw new Failure(file + " is larger than the limit of " + (maxBytes >> 10) + " KiB");
    }
    return bytes;
  }

  private static byte[] head(Path file, int maxBytes) {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(maxBytes);
    } catch (IOException e) {
      throw Failure.of("cannot read " + file, e);
    }
  }
}
