package jobstats.core.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import jobstats.core.fault.Failure;

/**
 * Reads text however an editor saved it: with a BOM, in UTF-16 or Windows-1252, with CR or CRLF.
 */
public final class TextFile {
  private TextFile() {}

  /** The file's text with plain line feeds; it may have up to {@code maxBytes}. */
  public static String read(Path file, int maxBytes) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(maxBytes + 1);
      if (bytes.length > maxBytes) {
        throw new Failure(file + " is larger than the limit of " + (maxBytes >> 10) + " KiB");
      }
      return decode(bytes);
    } catch (IOException e) {
      throw Failure.of("cannot read " + file, e);
    }
  }

  /** The one line of a file that holds a password or a token. */
  public static String secret(Path file) {
    String secret = read(file, 64 << 10).strip();
    if (secret.isEmpty() || secret.contains("\n")) {
      throw new Failure(file + " must hold exactly one line: the secret");
    }
    return secret;
  }

  public static String decode(byte[] bytes) {
    String text = characters(bytes);
    return (text.startsWith("\ufeff") ? text.substring(1) : text)
        .replace("\r\n", "\n")
        .replace('\r', '\n');
  }

  private static String characters(byte[] bytes) {
    if (bytes.length >= 2) {
      if ((bytes[0] == -1 && bytes[1] == -2) || (bytes[0] != 0 && bytes[1] == 0)) {
        return new String(bytes, StandardCharsets.UTF_16LE);
      }
      if ((bytes[0] == -2 && bytes[1] == -1) || (bytes[0] == 0 && bytes[1] != 0)) {
        return new String(bytes, StandardCharsets.UTF_16BE);
      }
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException _) {
      return new String(bytes, ISO_8859_1);
    }
  }
}
